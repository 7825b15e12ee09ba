"""`casefile guide`"""

from argparse import Namespace

from casefile_lsp.cli.console import WELL
from casefile_lsp.report.manual import guide


def execute(options: Namespace) -> int:
    print(guide(), end="")
    return WELL
