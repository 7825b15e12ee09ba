"""The one table of keys. It feeds validation, completion, hover, the schema and the docs."""

from enum import Enum
from typing import NamedTuple

from casefile_lsp.model import KeyPath


class Shape(Enum):
    """What a key holds; the value is how the docs name it."""

    TEXT = "text"
    WORDS = "list"
    COMMAND = "list, or one line split into words"
    ENV = "mapping of name to text or `null`"
    SECONDS = "seconds"
    STATUS = "0 to 255"
    EXPECTATION = "text, `{like: pattern}` or `{}`"
    PATTERN = "pattern"
    FILES = "mapping of path to text, `{like: pattern}`, `{}` or `null`"
    CALLS = "list of calls"
    CALL_LINE = "one line split into words, or `{like: pattern}`"
    STEPS = "list of steps"
    REASON = "reason"
    FLAG = "`true` or `false`"
    PROGRAMS = "list of program names"
    REPLACEMENTS = "mapping of regex to text"
    FUNCTION = "`module:function`"
    MODULE = "path"


class Key(NamedTuple):
    name: str
    shape: Shape
    doc: str
    example: str
    """The value as YAML, to follow the key's colon. `«…»` marks what a user would type over."""

    @property
    def usage(self) -> str:
        return f"{self.name}:{self.example}".replace("«", "").replace("»", "")


class Scope(NamedTuple):
    """A kind of mapping, and the keys that it takes."""

    noun: str
    keys: dict[str, Key]


def _scope(noun: str, *keys: Key) -> Scope:
    return Scope(noun, {key.name: key for key in keys})


STEP = _scope(
    "a step",
    Key(
        "args",
        Shape.WORDS,
        "Arguments appended to the command. They never pass through a shell.",
        " [«--help»]",
    ),
    Key("stdin", Shape.TEXT, "What the program reads. Default: empty.", " |\n  «text»"),
    Key(
        "env",
        Shape.ENV,
        "Added to the environment; `null` unsets. In a value, `{{root}}` is the config's folder "
        "and `{{cwd}}` the work directory.",
        "\n  «NAME»: «value»",
    ),
    Key(
        "command",
        Shape.COMMAND,
        "The program, in place of the config's. Its words are used as written.",
        " «cat»",
    ),
    Key(
        "stdout",
        Shape.EXPECTATION,
        "The expected standard output, compared byte for byte. If omitted it is not checked, or "
        "with `strict` must be empty.",
        " |\n  «text»",
    ),
    Key(
        "stderr",
        Shape.EXPECTATION,
        "The expected standard error; one final newline is ignored on each side. If omitted it "
        "is not checked, or with `strict` must be empty.",
        " |\n  «text»",
    ),
    Key(
        "exit_code",
        Shape.STATUS,
        "The expected exit status. If omitted it must be 0, except that outside `strict`, "
        "`stderr` alone implies non-zero and both streams allow any status.",
        " «1»",
    ),
    Key(
        "after",
        Shape.FILES,
        "Files after the run: their content, `{}` for any, or `null` for none. Any other file "
        "that the run creates, changes or deletes is a mismatch.",
        "\n  «out.txt»: |\n    «text»",
    ),
    Key(
        "calls",
        Shape.CALLS,
        "The calls that the program must make, in order. Each program named is replaced on PATH "
        "by a stub. An entry is a command line, or a mapping with `run` and a reply.",
        "\n  - «git status»",
    ),
)

CASE = _scope(
    "a case",
    *STEP.keys.values(),
    Key(
        "setup",
        Shape.WORDS,
        "Lines that run after the fixtures are written, each in its own `sh`, without stubs. "
        "One that fails makes the case an error.",
        "\n  - «git init -q»",
    ),
    Key(
        "then",
        Shape.STEPS,
        "Further runs in the same directory. Each inherits the case's `command` and `env`. A "
        "mismatch does not stop later steps.",
        "\n  - args: [«--check»]\n    stdout: |\n      «text»",
    ),
    Key(
        "timeout",
        Shape.SECONDS,
        "How long `setup` and all steps may take together. Default: the config's, or 30.",
        " «60»",
    ),
    Key("skip", Shape.REASON, "The case does not run.", " «needs a printer»"),
    Key(
        "xfail",
        Shape.REASON,
        "A spec written before its code: a mismatch gives `xfailed`, and a pass fails the run "
        "until the key is removed.",
        " «not built yet»",
    ),
)

CALL = _scope(
    "a call",
    Key("run", Shape.CALL_LINE, "The program and its arguments.", " «git rev-parse HEAD»"),
    Key(
        "stdin",
        Shape.EXPECTATION,
        "What the stub must receive. Without this key the stub reads nothing.",
        " |\n  «text»",
    ),
    Key("stdout", Shape.TEXT, "What the stub prints.", " |\n  «text»"),
    Key("stderr", Shape.TEXT, "What the stub prints on standard error.", " |\n  «text»"),
    Key("exit_code", Shape.STATUS, "The stub's exit status. Default: 0.", " «1»"),
)

LIKE = _scope(
    "an expectation",
    Key(
        "like",
        Shape.PATTERN,
        "A pattern: literal text with the wildcards `{{*}}`, `{{...}}`, `{{cwd}}` and "
        "`{{/regex/}}`.",
        " |\n  «done in {{*}}s»",
    ),
)

CONFIG = _scope(
    "a config",
    Key(
        "command",
        Shape.COMMAND,
        "The program under test. A word that starts with `./` or `../`, and a first word that "
        "holds `/`, is relative to this file.",
        " «node ./dist/main.js»",
    ),
    Key(
        "python",
        Shape.FUNCTION,
        "In place of `command`: a function that the `python3` on the case's PATH imports once a "
        "run and forks for each case.",
        " «package.cli:main»",
    ),
    Key(
        "node",
        Shape.MODULE,
        "In place of `command`: an ES module whose default export is a `casefile-runner` "
        "executor. Only what it returns is compared.",
        " «./executor.mjs»",
    ),
    Key(
        "strict",
        Shape.FLAG,
        "What a case omits must not happen: no output, status 0, no file changed. Default: false.",
        " «true»",
    ),
    Key(
        "env",
        Shape.ENV,
        "Added to every case's environment; `null` unsets. In a value, `{{root}}` is this file's "
        "folder and `{{cwd}}` the work directory.",
        "\n  «NAME»: «value»",
    ),
    Key(
        "inherit_env",
        Shape.WORDS,
        "Names or globs of your own environment variables to pass through.",
        " [«JAVA_HOME»]",
    ),
    Key("timeout", Shape.SECONDS, "The timeout of cases that set none. Default: 30.", " «60»"),
    Key(
        "readable_escapes",
        Shape.FLAG,
        "The text `\\x1b` in an expected stream stands for ESC, and accepting writes it so. "
        "Default: false.",
        " «true»",
    ),
    Key(
        "ignore",
        Shape.WORDS,
        "Gitignore-style patterns for files that `after` and `strict` do not watch. "
        "`__pycache__` is always ignored.",
        " [«.git»]",
    ),
    Key(
        "stubs",
        Shape.PROGRAMS,
        "Programs that are always stubbed, so that a case that forgets `calls` cannot reach the "
        "real one.",
        " [«curl»]",
    ),
    Key(
        "replace",
        Shape.REPLACEMENTS,
        "Applied in order to actual streams and files before comparing. The text is literal.",
        "\n  '«[0-9]+ms»': «<time>»",
    ),
)

_ITEM_SCOPES = {Shape.STEPS: STEP, Shape.CALLS: CALL}


def meaning_at(path: KeyPath, top: Scope) -> tuple[Shape | None, Scope | None]:
    """The shape of the value at the path, and the keys that it takes if it is a mapping."""
    shape: Shape | None = None
    scope: Scope | None = top
    for name in path:
        if isinstance(name, int):
            shape, scope = None, _ITEM_SCOPES.get(shape) if shape else None
            continue
        if shape is Shape.FILES:
            shape = Shape.EXPECTATION
        else:
            shape = scope.keys[name].shape if scope and name in scope.keys else None
        scope = LIKE if shape in (Shape.EXPECTATION, Shape.CALL_LINE) else None
    return shape, scope


WILDCARDS = {
    "{{*}}": "Any text within a line.",
    "{{...}}": "Alone on a line: any number of lines.",
    "{{cwd}}": "The work directory.",
    "{{/regex/}}": "An RE2 regular expression within a line.",
}
