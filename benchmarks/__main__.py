"""`python -m benchmarks [GROUP...] [--record]`: times the installed wheel against its peers."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import editing, figures, scaling, suites
from benchmarks.tools import install

GROUPS = {"editing": editing.measure, "suites": suites.measure, "scaling": scaling.measure}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--record", action="store_true", help="rewrite the figures in docs/")
    options = parser.parse_args()
    if options.record and options.groups:
        parser.error("--record needs all the groups")
    tools = install()
    rows = []
    for name in options.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            for row in GROUPS[name](tools, Path(folder)):
                print(row.line(), flush=True)
                rows.append(row)
    if options.record:
        figures.record(rows)


main()
