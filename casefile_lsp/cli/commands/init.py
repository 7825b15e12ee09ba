"""`casefile init`"""

import os
from argparse import Namespace

from casefile_lsp.cli.console import WELL, Console, UsageError
from casefile_lsp.core.loading import CaseFile, ConfigFile
from casefile_lsp.core.results import run_case
from casefile_lsp.core.suite import alone
from casefile_lsp.model import Status, Words
from casefile_lsp.project.files import WriteRefusedError, create_text
from casefile_lsp.project.names import CONFIG_NAME
from casefile_lsp.spec.templates import AGENTS_HEADING, AGENTS_TEXT, config_text
from casefile_lsp.words import split_words

_AGENTS_FILE = "AGENTS.md"
_TRIAL = "args: [--help]\ntimeout: 2\n"


def execute(options: Namespace) -> int:
    console = Console()
    if not (options.words or options.agents):
        raise UsageError("name the program under test: casefile init -- COMMAND")
    if options.words:
        _write_config(_command(options.words), is_checked=not options.no_check)
        console.say(f"Wrote {CONFIG_NAME}.")
    if options.agents:
        console.say(_add_to_agents())
    console.say(
        "Next, record a first case, and run it:",
        "  casefile record first -- ARGS",
        "  casefile run",
    )
    return WELL


def _command(words: list[str]) -> Words:
    if len(words) == 1 and not os.path.exists(words[0]):
        words = list(split_words(words[0]) or words)
    # Cases run elsewhere, so a file here must be named relative to the config.
    return tuple(
        f"./{word}" if _is_bare_project_file(word, is_program=index == 0) else word
        for index, word in enumerate(words)
    )


def _is_bare_project_file(word: str, *, is_program: bool) -> bool:
    if os.path.isabs(word) or word.startswith(("./", "../")) or not os.path.isfile(word):
        return False
    return not is_program or os.access(word, os.X_OK)


def _write_config(command: Words, *, is_checked: bool) -> None:
    path = os.path.abspath(CONFIG_NAME)
    if os.path.lexists(path):
        raise UsageError(f"{CONFIG_NAME} already exists; edit it, or remove it first")
    config = ConfigFile(path, config_text(command))
    if config.errors:
        raise UsageError(config.errors[0].message)
    if is_checked:
        trial = CaseFile(os.path.abspath("trial.case.yaml"), _TRIAL, config)
        result = alone(lambda session: run_case(trial, session))
        if result.status is Status.ERROR:
            raise UsageError(
                f"{result.findings()[0].problem.message}. Nothing was written. "
                "If the program is still to be built, add --no-check."
            )
    try:
        create_text(path, config.text)
    except WriteRefusedError as refusal:
        raise UsageError(f"{CONFIG_NAME}: {refusal}") from None


def _add_to_agents() -> str:
    with open(_AGENTS_FILE, "a+b") as file:
        file.seek(0)
        existing = file.read()
        if AGENTS_HEADING.encode() in existing:
            return f"{_AGENTS_FILE} already speaks of casefiles."
        gap = "" if not existing else "\n" if existing.endswith(b"\n") else "\n\n"
        newline = "\r\n" if b"\r\n" in existing else "\n"
        file.write((gap + AGENTS_TEXT).replace("\n", newline).encode())
    return f"Added a section to {_AGENTS_FILE}."
