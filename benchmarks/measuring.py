"""Timing, and the rows of the results."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.tools import Tools

MIB = 1 << 20


def shown(value: float, unit: str) -> str:
    if unit == "MiB":
        return f"{value:.0f} MiB"
    milliseconds = value * 1000
    if milliseconds >= 1000:
        return f"{value:.2f} s"
    return f"{milliseconds:.{1 if abs(milliseconds) < 30 else 0}f} ms"


class Versus(NamedTuple):
    """We are to be `target` times better than a peer."""

    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def cells(self) -> list[str]:
        target = "" if self.target is None else f"{self.target:g}x"
        missed = " (missed)" * (self.ratio < (self.target or 0))
        theirs = f"{self.peer} {shown(self.theirs, self.unit)}"
        return [
            self.work,
            shown(self.ours, self.unit),
            theirs,
            f"{self.ratio:.2f}x",
            target + missed,
        ]

    def line(self) -> str:
        return "{:58} {:>9}  {:32} {:>7}  {}".format(*self.cells())


class Bound(NamedTuple):
    """We are to stay within a limit."""

    work: str
    ours: float
    limit: float
    unit: str = "s"

    def cells(self) -> list[str]:
        missed = " (missed)" * (self.ours > self.limit)
        return [self.work, shown(self.ours, self.unit), shown(self.limit, self.unit) + missed]

    def line(self) -> str:
        return "{:58} {:>9}  limit {}".format(*self.cells())


class Growth(NamedTuple):
    """The time at a usual size, and at ten times that."""

    work: str
    usual: float
    tenfold: float

    def cells(self) -> list[str]:
        growth = f"{self.tenfold / self.usual:.1f}x"
        return [self.work, shown(self.usual, "s"), shown(self.tenfold, "s"), growth]

    def line(self) -> str:
        return "{:58} {:>9}  tenfold {:>9}  {:>6}".format(*self.cells())


Row = Versus | Bound | Growth


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def medians(*actions: Callable[[], object], rounds: int) -> list[float]:
    """In turns, after one round to warm up, so that all meet the same machine."""
    times = [[timed(action) for action in actions] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


class Command:
    """A process that must end with the given status, or its time would mean nothing."""

    def __init__(self, tools: Tools, folder: Path, *argv: str, status: int = 0) -> None:
        self.argv = [tools.program(argv[0]), *argv[1:]]
        self.folder, self.env, self.status = folder, tools.env, status

    def __call__(self) -> None:
        done = subprocess.run(
            self.argv, cwd=self.folder, env=self.env, input=b"", capture_output=True
        )
        if done.returncode != self.status:
            raise SystemExit(
                f"{self.argv[:3]} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}"
            )

    def peak_mib(self) -> float:
        # Through a small parent, since a child's peak starts at its parent's size.
        script = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        argv = [os.path.join(self.env["PATH"].split(os.pathsep)[0], "python"), "-c", script]
        return (
            int(subprocess.check_output([*argv, *self.argv], cwd=self.folder, env=self.env)) / 1024
        )


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
