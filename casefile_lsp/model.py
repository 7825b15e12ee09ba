"""Frozen data, free of source positions: what a case says, what to run, and what was seen.

These are named tuples, which load several times faster than dataclasses.
"""

from collections.abc import Mapping
from enum import Enum, StrEnum
from typing import NamedTuple

KeyPath = tuple[str | int, ...]
"""The way to a value in a case, such as `("then", 0, "stdout")`."""

Words = tuple[str, ...]
Env = tuple[tuple[str, str | None], ...]

HOME_PREFIX = "~/"
DEFAULT_TIMEOUT = 30.0


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    SKIPPED = "skipped"
    XFAILED = "xfailed"

    @property
    def is_bad(self) -> bool:
        return self in (Status.FAILED, Status.ERROR)


# What a case says.


class Like(NamedTuple):
    pattern: bytes


class Presence(Enum):
    ANY = "{}"
    ABSENT = "null"


Expectation = bytes | Like | Presence


class Reply(NamedTuple):
    stdout: bytes = b""
    stderr: bytes = b""
    exit_code: int = 0
    reads_stdin: bool = False


class Call(NamedTuple):
    program: str
    run: Words | Like
    stdin: Expectation | None = None
    reply: Reply = Reply()


class Step(NamedTuple):
    args: Words = ()
    stdin: bytes = b""
    env: Env = ()
    command: Words | None = None
    stdout: Expectation | None = None
    stderr: Expectation | None = None
    exit_code: int | None = None
    after: Mapping[str, Expectation] | None = None
    calls: tuple[Call, ...] | None = None

    @property
    def expects_something(self) -> bool:
        expectations = (self.stdout, self.stderr, self.exit_code, self.after, self.calls)
        return any(expectation is not None for expectation in expectations)


def step_path(number: int) -> KeyPath:
    """The first step is the case's own keys; the others are under `then`."""
    return ("then", number - 1) if number else ()


class Case(NamedTuple):
    fixtures: Mapping[str, bytes]
    steps: tuple[Step, ...] = (Step(),)
    setup: Words = ()
    timeout: float | None = None
    skip: str | None = None
    xfail: str | None = None

    @property
    def expects_something(self) -> bool:
        return any(step.expects_something for step in self.steps)


class Config(NamedTuple):
    root: str
    """The config's folder, or the case's where there is no config."""
    command: Words | None = None
    python: str | None = None
    node: str | None = None
    env: Env = ()
    timeout: float = DEFAULT_TIMEOUT
    inherit_env: Words = ()
    strict: bool = False
    readable_escapes: bool = False
    ignore: Words = ()
    stubs: Words = ()
    replace: tuple[tuple[bytes, bytes], ...] = ()

    @property
    def has_program(self) -> bool:
        return bool(self.command or self.python or self.node)


# What to run.


class Invocation(NamedTuple):
    """The inputs of one step."""

    command: Words | None
    """None stands for the config's `python` or `node` executor."""
    args: Words
    stdin: bytes
    env: Env
    stubs: frozenset[str]
    replies: tuple[Reply, ...]


class Inputs(NamedTuple):
    """Everything in a case that can change what its program does."""

    config: Config
    fixtures: Mapping[str, bytes]
    setup: Words
    timeout: float
    steps: tuple[Invocation, ...]


Listed = Mapping[str, bool]
"""Each path under `after`, and whether its content is needed."""


class Plan(NamedTuple):
    inputs: Inputs
    watched: tuple[Listed | None, ...]
    """For each step; None where no file needs watching."""
    routes: tuple[tuple[Words | Like, ...], ...]
    """For each step, the call that each reply answers."""


# What was seen.


class Ending(Enum):
    EXITED = "exited"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    OVERFLOWED = "overflowed"
    NOT_STARTED = "not started"


class Exit(NamedTuple):
    ending: Ending
    status: int = 0
    stdout: bytes = b""
    stderr: bytes = b""
    reason: str = ""
    """For any other ending than an exit or a timeout, a sentence that says what happened."""


class FileKind(Enum):
    FILE = "a file"
    HUGE = "a file of more than 64 MiB"
    FOLDER = "a folder"
    LINK = "a symbolic link"
    SPECIAL = "a pipe, socket or device"
    UNREADABLE = "unreadable"
    UNWATCHED = "not watched"


class FileState(NamedTuple):
    kind: FileKind
    signature: bytes = b""
    """Differs whenever the content does."""
    content: bytes | None = None
    """None where it was not kept."""

    @property
    def identity(self) -> tuple[FileKind, bytes]:
        return self.kind, self.signature


class Change(Enum):
    CREATED = "created"
    CHANGED = "changed"
    DELETED = "deleted"


class Files(NamedTuple):
    states: Mapping[str, FileState]
    changes: Mapping[str, Change]


class CallMade(NamedTuple):
    words: Words
    reply: int | None
    """Which of the step's replies it got; None for an unexpected call."""
    stdin: bytes | None = None


class Outcome(NamedTuple):
    """What one step did."""

    exit: Exit
    files: Files | None = None
    calls: tuple[CallMade, ...] = ()


class SetupFailure(NamedTuple):
    line: int | None
    """None where the work directory itself could not be made."""
    exit: Exit


class Run(NamedTuple):
    """A stored run: no spans and no verdict, so it can be judged against edited text."""

    inputs: Inputs
    cwd: str
    seconds: float
    outcomes: tuple[Outcome, ...]
    """Ends early after a step that did not exit by itself."""
    setup_failure: SetupFailure | None = None
    reproduce: str | None = None
    """For a kept work directory, the path of a shell script that repeats the run."""
