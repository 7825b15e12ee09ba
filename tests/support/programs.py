"""The installed commands, and a project to use them in."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import psutil

ROOT = Path(__file__).parents[2]
CASEFILE = str(Path(sys.executable).with_name("casefile"))
SERVER = str(Path(sys.executable).with_name("casefile-lsp"))


class Project:
    """A folder whose config runs `sh`, with a temporary folder and a cache of its own."""

    def __init__(self, base):
        self.root, self.temp = base / "project", base / "temp"
        for folder in (self.root, self.temp):
            folder.mkdir()
        self.env = os.environ | {"TMPDIR": str(self.temp), "XDG_CACHE_HOME": str(base / "cache")}
        for name in ("GITHUB_ACTIONS", "NO_COLOR"):
            self.env.pop(name, None)
        self.write("casefile.yaml", "command: [sh]\n")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def case(self, content, name="a"):
        return self.write(f"{name}.case.yaml", content)

    def read(self, name="a.case.yaml"):
        return (self.root / name).read_bytes().decode()

    def casefile(self, *arguments, env=None, input="", **options):
        options.setdefault("cwd", self.root)
        done = subprocess.run(
            [CASEFILE, *map(str, arguments)],
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert "casefile_lsp/" not in done.stderr, done.stderr
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [CASEFILE, *arguments], cwd=self.root, env=self.env, stdout=subprocess.DEVNULL
        )

    def report(self, *arguments, command="run", **options):
        done = self.casefile(command, "--format", "json", *arguments, **options)
        return json.loads(done.stdout)

    def verdict(self, content, **options):
        """The report of one case."""
        [case] = self.report(self.case(content), **options)["cases"]
        return case

    def status(self, content, **options):
        return self.verdict(content, **options)["status"]

    def updated(self, content):
        self.case(content)
        done = self.casefile("update", "a.case.yaml")
        assert done.returncode == 0, done.stdout
        return self.read()

    def processes(self):
        """Whatever was started for a case and still runs."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("HOME", "").startswith(str(self.temp)):
                    found.append(process)
        return found

    def assert_nothing_left(self):
        eventually(lambda: not self.processes() and not any(self.temp.iterdir()))


def codes(case):
    return [problem["code"] for problem in case["problems"]]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
