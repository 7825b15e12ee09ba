"""`casefile schema`"""

import json
from argparse import Namespace

from casefile_lsp.cli.console import WELL
from casefile_lsp.spec.schema import json_schema


def execute(options: Namespace) -> int:
    print(json.dumps(json_schema(for_config=options.config), indent=2))
    return WELL
