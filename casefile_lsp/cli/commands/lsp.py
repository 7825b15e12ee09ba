"""`casefile lsp`"""

from argparse import Namespace

from casefile_lsp.server.main import serve


def execute(options: Namespace) -> int:
    return serve()
