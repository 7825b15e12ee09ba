"""Finds the real editors. One that is missing skips its tests, but fails them in CI."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(os.environ.get("CASEFILE_TOOLS", Path.home() / ".cache/casefile-lsp/tools"))


def require(program, folder=None):
    """The program from `.ci/install-editors`, or else from PATH."""
    found = shutil.which(program, path=TOOLS / (folder or program) / "bin") or shutil.which(program)
    return Path(found) if found else missing(folder or program)


def missing(what):
    message = f"{what} is not installed; see docs/contributing.md"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)
