"""Whole runs of the CLI against other runners, on the same cases."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from benchmarks import samples
from benchmarks.measuring import Bound, Command, Row, Versus, medians, write
from benchmarks.tools import Tools

NODE_FILES = Path(__file__).with_name("node")


def transcript(name: str, content: str, command: str, output: str) -> str:
    """For cram and prysk, which also give each file a fresh directory."""
    heredoc = indent(f"{content}EOF\n", "> ", lambda line: True)
    return indent(
        f"$ cat > {name} <<'EOF'\n{heredoc}$ {command}\n{output}", "  ", lambda line: True
    )


def measure(tools: Tools, folder: Path) -> Iterator[Row]:
    yield from _cat(tools, folder / "cat")
    yield from _black(tools, folder / "black")
    yield from _node(tools, folder / "node")


def _cat(tools: Tools, folder: Path) -> Iterator[Row]:
    texts = [samples.prose(n, 3) for n in range(500)]
    files = {
        f"t/{n}.t": transcript("in.txt", text, "cat in.txt", text) for n, text in enumerate(texts)
    }
    write(write(folder, files) / "cases", samples.cat_suite(500))
    peers = {
        "cram": (["cram", "t"], 3),
        "prysk": (["prysk", "t"], None),
        "bare `xargs -P2`": (["sh", "-c", "ls t/*.t | xargs -n1 -P2 cat"], None),
    }
    commands = [Command(tools, folder, *argv) for argv, _ in peers.values()]
    us, *theirs = medians(Command(tools, folder, "casefile", "run", "cases"), *commands, rounds=7)
    for (name, (_, target)), them in zip(peers.items(), theirs, strict=True):
        yield Versus("500 `cat` cases", us, name, them, target)
    us, prysk, cram = medians(
        Command(tools, folder, "casefile", "run", "cases/g0/c0.case.yaml"),
        Command(tools, folder, "prysk", "t/0.t"),
        Command(tools, folder, "cram", "t/0.t"),
        rounds=31,
    )
    yield Versus("One case, whole process", us, "prysk", prysk, 1.25)
    yield Versus("One case, whole process", us, "cram", cram, None)


def _black(tools: Tools, folder: Path) -> Iterator[Row]:
    files = {"casefile.yaml": "python: black:patched_main\n"}
    for n in range(40):
        untidy = f"def f{n}(a,b):\n  return {{ 'k':a+b*{n} }}\n"
        tidy = f'def f{n}(a, b):\n    return {{"k": a + b * {n}}}\n'
        after = indent(samples.block("a.py", tidy), "  ")
        files[f"{n}.case.yaml"] = (
            f"args: [-q, a.py]\n{samples.block('a.py', untidy)}after:\n{after}"
        )
        files[f"t/{n}.t"] = transcript("a.py", untidy, "black -q a.py && cat a.py", tidy)
    write(folder, files)
    ours, cram = Command(tools, folder, "casefile", "run"), Command(tools, folder, "cram", "t")
    # Under cram, black finds its grammar cached in the real HOME. In a fresh HOME it builds it anew.
    cached = {name: text for name, text in files.items() if name.endswith(".yaml")}
    cached["casefile.yaml"] += "env: {BLACK_CACHE_DIR: '{{root}}/.cache'}\n"
    with_cache = Command(tools, write(folder.with_name("cached"), cached), "casefile", "run")
    us, us_cached, them = medians(ours, with_cache, cram, rounds=5)
    yield Versus("40 cases of `black`, preloaded", us, "cram", them, 8)
    yield Versus("The same, with black's cache kept as cram keeps it", us_cached, "cram", them, 8)


def _node(tools: Tools, folder: Path) -> Iterator[Row]:
    modules = [samples.javascript(n) for n in range(235)]
    files = {
        f"cases/{n}.case.yaml": f"args: [a.js]\n{samples.block('a.js', code)}{samples.block('stdout', outline)}"
        for n, (code, outline) in enumerate(modules)
    }
    write(
        folder, files | {"casefile.yaml": "node: ./executor.mjs\n", "package.json": json.dumps({})}
    )
    shutil.copytree(NODE_FILES, folder, dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(tools.node_modules)
    us, vitest, bare = medians(
        Command(tools, folder, "casefile", "run"),
        Command(tools, folder, "vitest", "run"),
        Command(tools, folder, "node", "bare-loop.mjs"),
        rounds=9,
    )
    yield Versus("235 cases through a Node executor", us, "vitest", vitest, 2)
    yield Bound("The same, beyond a bare loop", us - bare, 0.25)
