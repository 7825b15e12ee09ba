"""Writes, beside a kept work directory, a shell script that repeats the run."""

import os
import shlex
from collections.abc import Mapping

from casefile_lsp.runner.process import Launch
from casefile_lsp.runner.sandbox import Sandbox


class Reproduction:
    def __init__(
        self, sandbox: Sandbox, fixtures: Mapping[str, bytes], inherited: Mapping[str, str]
    ) -> None:
        self.path = os.path.join(sandbox.root, "reproduce.sh")
        self._root = sandbox.root
        self._inherited = inherited
        Sandbox(os.path.join(sandbox.root, "fixtures")).create(fixtures)
        self._lines = [
            "#!/bin/sh",
            "# Puts the fixtures back in place of what the last run left, and runs the case again.",
            f"cd {shlex.quote(sandbox.root)} || exit",
            "rm -rf work home tmp stubs-*/record/*",
            "cp -Rp fixtures/work fixtures/home fixtures/tmp . && cd work || exit",
            "umask 022",
        ]

    def add(self, launch: Launch) -> None:
        stdin = os.devnull
        if launch.stdin:
            stdin = os.path.join(self._root, f"stdin-{len(self._lines)}")
            with open(stdin, "wb") as file:
                file.write(launch.stdin)
        # The user's own values may be secrets, so they are named and not written out.
        variables = [
            f'"{name}=${name}"'
            if self._inherited.get(name) == value and name.isidentifier()
            else shlex.quote(f"{name}={value}")
            for name, value in launch.env.items()
        ]
        argv = (launch.executable or launch.argv[0], *launch.argv[1:])
        self._lines.append(
            f"env -i {' '.join(variables)} \\\n  {shlex.join(argv)} <{shlex.quote(stdin)}"
        )
        with open(self.path, "wb") as file:
            file.write(os.fsencode("\n".join(self._lines) + "\n"))
