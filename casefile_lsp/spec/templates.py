"""The text of new files."""

from casefile_lsp.model import Words
from casefile_lsp.spec import render


def config_text(command: Words) -> str:
    return (
        "# Settings for the *.case.yaml files in this folder and below. See `casefile guide`.\n"
        "\n"
        "# The program under test. A word that starts with ./ is relative to this file.\n"
        f"command: {render.flow_value([*command])}\n"
        "\n"
        "# What a case leaves out must not happen: no output, status 0, no file changed.\n"
        "strict: true\n"
    )


AGENTS_HEADING = "## Casefiles"
AGENTS_TEXT = f"""\
{AGENTS_HEADING}

The program's behaviour is specified in `*.case.yaml` files, one behaviour each. `casefile guide`
prints the format.

- For new behaviour, write the case first, with the expected output by hand. Run `casefile check`.
- Run `casefile run` until it passes; `casefile run PATH` runs one case. In a diff, `-` is expected
  and `+` is actual.
- A case is a contract. Never `casefile update`, edit or skip one to fit a bug: fix the program.
  Update a case only when asked to change that behaviour, and say that you did.
"""
