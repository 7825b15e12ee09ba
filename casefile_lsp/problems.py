"""Problems, their stable codes, and the explanation of each code."""

from enum import StrEnum
from typing import NamedTuple, Self

from casefile_lsp import limits
from casefile_lsp.display import counted
from casefile_lsp.text import Edit, Span


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Code(StrEnum):
    """Codes of run results end in `-mismatch`."""

    severity: Severity
    explanation: str

    def __new__(cls, name: str, severity: Severity, explanation: str) -> Self:
        code = str.__new__(cls, name)
        code._value_ = name
        code.severity = severity
        code.explanation = explanation
        return code

    UNREADABLE_FILE = (
        "unreadable-file",
        Severity.ERROR,
        "The file cannot be opened, or is not a regular file. Check its name and permissions.",
    )
    NOT_UTF8 = (
        "not-utf8",
        Severity.ERROR,
        "Cases and configs are UTF-8. Save the file as UTF-8, and write other bytes as `!!binary`.",
    )
    TOO_LARGE = (
        "too-large",
        Severity.ERROR,
        "The file is past a limit: 16 MiB, nesting 32 deep, 200,000 values, 16 MiB of text after "
        "aliases are expanded, or regexes that compile to a million instructions. Make large "
        "inputs in `setup`, or split the case.",
    )
    YAML_SYNTAX = (
        "yaml-syntax",
        Severity.ERROR,
        "The text is not valid YAML. The usual causes are an unclosed quote, a tab for "
        "indentation, and an unquoted value that starts with `*` or holds `: `.",
    )
    SEVERAL_DOCUMENTS = (
        "several-documents",
        Severity.ERROR,
        "A file holds one case. Move what follows `---` to another file, or use `then` for "
        "further steps.",
    )
    WRONG_TYPE = (
        "wrong-type",
        Severity.ERROR,
        "The value has the wrong shape for its key, such as text where a list belongs. Text "
        "that starts with `{` or `[`, or holds `: `, needs quotes or a `|` block.",
    )
    INVALID_VALUE = (
        "invalid-value",
        Severity.ERROR,
        "The value has the right shape but cannot be used, such as a negative timeout.",
    )
    DUPLICATE_KEY = (
        "duplicate-key",
        Severity.ERROR,
        "A key appears twice in one mapping, so one of its values would be lost. Remove one.",
    )
    MISSPELT_KEY = (
        "misspelt-key",
        Severity.ERROR,
        "Any unknown key of a case is a fixture, so a word such as `stdot` would become a file "
        "and check nothing. Correct it, or write `./stdot` if you mean a file.",
    )
    UNKNOWN_KEY = (
        "unknown-key",
        Severity.ERROR,
        "A config, a step, a call or an expectation has a key that it does not take. Fixtures "
        "belong at the top of the case.",
    )
    UNSAFE_PATH = (
        "unsafe-path",
        Severity.ERROR,
        "Paths are relative, use `/`, name a file, and stay inside the work directory, or "
        "inside the case's HOME after `~/`. A name has at most 255 bytes and a path 900.",
    )
    PATH_CONFLICT = (
        "path-conflict",
        Severity.ERROR,
        "Two keys name one path, such as `a.txt` and `./a.txt`, or one uses as a folder what "
        "the other makes a file.",
    )
    INVALID_PATTERN = (
        "invalid-pattern",
        Severity.ERROR,
        "A regular expression does not compile. The syntax is RE2's, which always matches in "
        "linear time and so has no lookaround and no backreferences.",
    )
    INVALID_CONFIG = (
        "invalid-config",
        Severity.ERROR,
        "The `casefile.yaml` that governs this case has an error, so the case cannot run.",
    )
    PROJECT_PATH = (
        "project-path",
        Severity.ERROR,
        "The program runs in an empty directory, where a bare path such as `dist/main.js` "
        "names nothing. In the config's `command`, write `./dist/main.js`.",
    )
    NO_COMMAND = (
        "no-command",
        Severity.WARNING,
        "Nothing says which program to run. Set `command` in the case or in a `casefile.yaml` "
        "at or above it. Running such a case is an error.",
    )
    NO_EXPECTATION = (
        "no-expectation",
        Severity.WARNING,
        "The case checks nothing, so running it fails. Run it and accept the output, or write "
        "`stdout`, `stderr`, `exit_code`, `after` or `calls`.",
    )
    COMMA_SPLITS_ARGUMENT = (
        "comma-splits-argument",
        Severity.WARNING,
        "Inside `[...]` every comma ends an item, so `[--select=E,F]` is two arguments. Quote "
        "the argument, or put a space after the comma if you mean two.",
    )
    COMMENT_CUTS_VALUE = (
        "comment-cuts-value",
        Severity.WARNING,
        "A space and `#` start a comment, so `- fix #12` is `fix`. Quote the value, or put a "
        "space after `#` if you mean a comment.",
    )
    UNINDENTED_LINE = (
        "unindented-line",
        Severity.WARNING,
        "A line such as `Error: x` that is not indented ends the block above it and becomes a "
        "fixture named `Error`. Indent it, or write `./Error` if you mean a file.",
    )
    NEAR_FIXTURE = (
        "near-fixture",
        Severity.WARNING,
        "An argument names no fixture, but nearly spells one that nothing else mentions.",
    )
    SHELL_SYNTAX = (
        "shell-syntax",
        Severity.WARNING,
        "`command` never passes through a shell, so `|`, `>` and `&&` are plain arguments. For "
        "a pipeline, write `command: [sh, -c, '...']`.",
    )
    MATCHES_EVERYTHING = (
        "matches-everything",
        Severity.WARNING,
        "The pattern matches any output, so it checks nothing. Add a line that must appear, or "
        "write `{}` to say that anything will do.",
    )
    NO_STUBS = (
        "no-stubs",
        Severity.WARNING,
        "Only programs that are named get stubs, so an empty `calls` notices nothing. List the "
        "programs that must not be called under the config's `stubs`.",
    )
    LITERAL_WILDCARD = (
        "literal-wildcard",
        Severity.WARNING,
        "Under `like`, this text looks like a wildcard but is matched literally: `{{...}}` must "
        "be alone on its line, and a wildcard holds no spaces next to its braces.",
    )
    UNCHECKED_OUTPUT = (
        "unchecked-output",
        Severity.HINT,
        "The case passed, but the program wrote to a stream that it does not check. Add the "
        "stream, or write `{}` for it to say that anything will do.",
    )
    STDOUT_MISMATCH = (
        "stdout-mismatch",
        Severity.ERROR,
        "The program's standard output differs from `stdout`. Comparison is on bytes. With "
        "`strict`, an omitted stream must be empty.",
    )
    STDERR_MISMATCH = (
        "stderr-mismatch",
        Severity.ERROR,
        "The program's standard error differs from `stderr`. One final newline is ignored on "
        "each side. With `strict`, an omitted stream must be empty.",
    )
    EXIT_CODE_MISMATCH = (
        "exit-code-mismatch",
        Severity.ERROR,
        "The exit status differs from `exit_code`. Without that key it must be 0, except that "
        "outside `strict`, `stderr` alone implies non-zero and both streams allow any status.",
    )
    AFTER_MISMATCH = (
        "after-mismatch",
        Severity.ERROR,
        "A file listed under `after` differs, or the run created, changed or deleted a file "
        "that is neither listed nor covered by the config's `ignore`.",
    )
    CALLS_MISMATCH = (
        "calls-mismatch",
        Severity.ERROR,
        "The calls made to stubbed programs differ from `calls`, or a stub received other "
        "`stdin`. An unexpected call prints nothing and exits 127.",
    )
    TIMEOUT_MISMATCH = (
        "timeout-mismatch",
        Severity.ERROR,
        "The case was still running when its `timeout` ended, and was stopped. The timeout "
        "covers `setup` and all steps together.",
    )
    CRASH_MISMATCH = (
        "crash-mismatch",
        Severity.ERROR,
        "The program was killed by a signal, or its executor threw or exited without a result. "
        "That never counts as an expected non-zero exit.",
    )
    LIMIT_MISMATCH = (
        "limit-mismatch",
        Severity.ERROR,
        "The run produced more than can be checked: 64 MiB in a stream, 200,000 watched files, "
        "or output that a pattern or the config's `replace` cannot get through in a few seconds.",
    )
    XFAIL_MISMATCH = (
        "xfail-mismatch",
        Severity.ERROR,
        "The case is marked `xfail` but passes. Remove the key, so that it guards the behaviour.",
    )
    START_MISMATCH = (
        "start-mismatch",
        Severity.ERROR,
        "The program or its executor could not be started. The case is in error: this never "
        "counts as an expected non-zero exit.",
    )
    SETUP_MISMATCH = (
        "setup-mismatch",
        Severity.ERROR,
        "A `setup` line failed, or the work directory could not be made. The case is in error "
        "and its program did not run.",
    )


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    certain: bool = False
    """It is the one right answer, so `check --fix` applies it."""


class Related(NamedTuple):
    span: Span
    message: str


class Problem(NamedTuple):
    code: Code
    message: str
    span: Span
    fixes: tuple[Fix, ...] = ()
    related: Related | None = None
    severity_override: Severity | None = None

    @property
    def severity(self) -> Severity:
        return self.severity_override or self.code.severity

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR


def replacement(title: str, span: Span, text: str, *, certain: bool = False) -> Fix:
    return Fix(title, (Edit(span, text),), certain)


def capped(problems: list[Problem]) -> list[Problem]:
    most = limits.SHOWN_PROBLEMS
    if len(problems) <= most:
        return problems
    kept = sorted(problems, key=lambda problem: not problem.is_error)
    return [*kept[:most], left_out_note(kept[most], len(problems))]


def left_out_note(last: Problem, total: int, shown: int = limits.SHOWN_PROBLEMS) -> Problem:
    more = counted(total - shown, "more problem")
    more = f"At least {more}" if total >= limits.SOUGHT_PROBLEMS else more
    return last._replace(message=f"{more} left out.", fixes=(), related=None)
