"""`casefile explain`"""

from argparse import Namespace

from casefile_lsp.cli.console import WELL, UsageError
from casefile_lsp.problems import Code
from casefile_lsp.report.manual import explanation


def execute(options: Namespace) -> int:
    codes = [code for code in Code if options.code in (None, code)]
    if not codes:
        raise UsageError(f"there is no code {options.code}; `casefile explain` lists them all")
    print("\n".join(map(explanation, codes)))
    return WELL
