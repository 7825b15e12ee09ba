"""`casefile completion`"""

from argparse import Namespace

import shtab

from casefile_lsp.cli.console import WELL
from casefile_lsp.cli.parser import whole_parser


def execute(options: Namespace) -> int:
    print(shtab.complete(whole_parser(), options.shell))
    return WELL
