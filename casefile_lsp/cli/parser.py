"""The command line."""

import argparse
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import NamedTuple

from casefile_lsp import __version__

_EXAMPLES = """\
examples:
  casefile init -- ./my-program          set up this folder
  casefile record hello -- --name Ada    write hello.case.yaml from a real run
  casefile run                           run every case here and below
  casefile review                        go through the failures, accepting or skipping each

exit status: 0 all is well; 1 a case failed; 2 an error, no cases found, or wrong usage"""


def _positive(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise ArgumentTypeError("must be a whole number from 1")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    index, _, count = text.partition("/")
    if not count or _positive(index) > _positive(count):
        raise ArgumentTypeError("must be I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)


def _files(action: argparse.Action) -> None:
    """Makes shell completion offer files."""
    action.complete = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f"}  # type: ignore[attr-defined]


def _paths(parser: ArgumentParser) -> None:
    _files(
        parser.add_argument(
            "paths", nargs="*", metavar="PATH", help="cases or folders (default: .)"
        )
    )
    parser.add_argument(
        "--color",
        choices=("auto", "always", "never"),
        default="auto",
        help="when to use colour; auto honours NO_COLOR",
    )


def _selection(parser: ArgumentParser) -> None:
    _paths(parser)
    add = parser.add_argument
    add(
        "-k",
        dest="keywords",
        action="append",
        metavar="TEXT",
        help="only cases whose path or description holds TEXT (repeat for any of several)",
    )
    add("--failed", action="store_true", help="only the cases that failed last time, if any did")
    add(
        "-j",
        "--jobs",
        type=_positive,
        metavar="N",
        help="cases at once (default: one for each core)",
    )


def _reports(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--format",
        choices=("text", "json", "junit", "github"),
        default="text",
        help="the format of the report",
    )
    _files(add("--output", metavar="FILE", help="write the report there, and keep the text here"))


def _run(parser: ArgumentParser) -> None:
    _selection(parser)
    add = parser.add_argument
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")
    add(
        "--repeat",
        type=_positive,
        default=1,
        metavar="N",
        help="run each N times; report flaky ones",
    )
    add(
        "--keep",
        action="store_true",
        help="keep the directories, and say how to reproduce each run",
    )
    add("--watch", action="store_true", help="run again on each change, failures first")
    add("--shard", type=_shard, metavar="I/N", help="only the Ith of N equal shares")
    _reports(parser)


def _check(parser: ArgumentParser) -> None:
    _paths(parser)
    parser.add_argument(
        "--fix", action="store_true", help="apply the fixes that have one right answer"
    )
    _reports(parser)


def _update(parser: ArgumentParser) -> None:
    _selection(parser)
    parser.add_argument("--diff", action="store_true", help="print the patch, and write nothing")


def _init(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--agents", action="store_true", help="add a few lines on casefiles to AGENTS.md")
    add("--no-check", action="store_true", help="do not try the command, as it does not exist yet")
    add("words", nargs="*", metavar="COMMAND", help="the program under test, after --")


def _record(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _files(add("case", metavar="FILE", help="the new case; .case.yaml is added if missing"))
    _files(
        add(
            "--file",
            action="append",
            default=[],
            metavar="PATH",
            help="an input file or folder, besides the files that ARGS name",
        )
    )
    add("words", nargs="*", metavar="ARGS", help="the arguments, after --")


def _schema(parser: ArgumentParser) -> None:
    parser.add_argument("--config", action="store_true", help="for casefile.yaml instead")


def _explain(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="default: all of them")


def _completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))


def _lsp(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport, and the default")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"casefile-lsp {__version__}")


class Command(NamedTuple):
    """Its module in `commands` has the same name."""

    summary: str
    add_options: Callable[[ArgumentParser], None]
    examples: tuple[str, ...]


COMMANDS = {
    "run": Command(
        "run cases, in parallel",
        _run,
        ("", "tests/cli -k sort -x", "--watch", "--format junit --output report.xml --shard 1/4"),
    ),
    "check": Command("find malformed cases and configs; runs nothing", _check, ("", "--fix")),
    "update": Command(
        "run, and accept the actual output of failing cases", _update, ("a.case.yaml", "--diff")
    ),
    "review": Command(
        "the same as update, one diff at a time, asking", _selection, ("", "--failed")
    ),
    "init": Command(
        "write a casefile.yaml here", _init, ("-- node dist/main.js", "--agents -- ./my-program")
    ),
    "record": Command(
        "write a new case from a real run",
        _record,
        ("counts -- -l notes.txt", "builds --file src -- build", "sorts -- -r < names.txt"),
    ),
    "guide": Command("print the format on one page", lambda parser: None, ("",)),
    "schema": Command("print the JSON Schema of a case", _schema, ("> casefile.schema.json",)),
    "explain": Command("explain a problem code", _explain, ("misspelt-key",)),
    "completion": Command(
        "print a shell completion script",
        _completion,
        ("bash > ~/.local/share/bash-completion/completions/casefile",),
    ),
    "lsp": Command("start the language server on stdio", _lsp, ("",)),
}


def _settings(name: str) -> dict[str, object]:
    summary, _, examples = COMMANDS[name]
    return {
        "description": f"{summary[0].upper()}{summary[1:]}.",
        "epilog": "examples:" + "".join(f"\n  casefile {name} {e}".rstrip() for e in examples),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }


def whole_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="casefile",
        description="Executable specs for command-line programs: one YAML file for each behaviour.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"casefile {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        command.add_options(commands.add_parser(name, help=command.summary, **_settings(name)))  # type: ignore[arg-type]
    return parser


def parse(arguments: list[str]) -> Namespace:
    if not arguments or arguments[0] not in COMMANDS:
        parser = whole_parser()
        if not arguments:
            parser.exit(2, parser.format_help())
        return parser.parse_args(arguments)
    name, *own = arguments
    parser = ArgumentParser(prog=f"casefile {name}", **_settings(name))  # type: ignore[arg-type]
    COMMANDS[name].add_options(parser)
    # argparse would drop a second `--` too, which belongs to the program.
    end = own.index("--") if "--" in own else len(own)
    options = parser.parse_intermixed_args(own[:end], Namespace(command=name))
    for positional in ("words", "paths"):
        if hasattr(options, positional):
            setattr(options, positional, [*getattr(options, positional), *own[end + 1 :]])
    return options
