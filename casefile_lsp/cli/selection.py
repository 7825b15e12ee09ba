"""From the command line's paths and filters to a list of files."""

import os
from argparse import Namespace

from casefile_lsp.cli.console import UsageError, complain
from casefile_lsp.core.loading import Loader
from casefile_lsp.project import discovery
from casefile_lsp.project.failures import last_failures
from casefile_lsp.report.entries import shown_path


def find_files(arguments: list[str]) -> list[str]:
    """Cases and configs, by absolute path, each once."""
    found: dict[str, None] = {}
    for argument in arguments or [os.curdir]:
        path = os.path.abspath(argument)
        if os.path.isdir(path):
            found |= dict.fromkeys(discovery.walk(path))
        elif not os.path.lexists(path):
            raise UsageError(f"{argument}: no such file or folder")
        elif discovery.is_ours(os.path.basename(path)):
            found[path] = None
        else:
            raise UsageError(
                f"{argument}: not a case; its name must end in .case.yaml or .case.yml"
            )
    return list(found)


def no_cases(arguments: list[str]) -> UsageError:
    return UsageError(
        f"no cases (*.case.yaml) found in {', '.join(arguments) or 'this folder'}. "
        "To write one: casefile record NAME -- ARGS"
    )


def select_cases(options: Namespace, loader: Loader) -> list[str]:
    # A config stands for its folder.
    named = [
        os.path.dirname(p) or os.curdir if discovery.is_config(p) else p for p in options.paths
    ]
    paths = [path for path in find_files(named) if not discovery.is_config(path)]
    if not paths:
        raise no_cases(options.paths)
    if options.keywords:
        keywords = [keyword.casefold() for keyword in options.keywords]

        def mentions_one(text: str) -> bool:
            return any(keyword in text.casefold() for keyword in keywords)

        paths = [
            path
            for path in paths
            if mentions_one(shown_path(path))
            or mentions_one(loader.case(path).document.description)
        ]
        if not paths:
            raise UsageError(f"no cases match -k {' or '.join(options.keywords)}")
    if shard := getattr(options, "shard", None):
        paths = sorted(paths)[shard[0] - 1 :: shard[1]]
    if options.failed:
        if failed := last_failures(paths):
            return failed
        complain("none of these cases failed last time, so all of them run")
    return paths
