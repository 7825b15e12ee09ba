"""Builds the .vsix as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.editors.tools import missing

ROOT = Path(__file__).parents[3]
EXTENSION = ROOT / "vscode-extension"


def build_vsix():
    npm = shutil.which("npm") or missing("npm")
    installed = EXTENSION / "node_modules/.package-lock.json"
    locked = EXTENSION / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        subprocess.run([npm, "ci"], cwd=EXTENSION, check=True)
    env = {**os.environ, "PYTHON": sys.executable}
    subprocess.run([npm, "run", "package"], cwd=EXTENSION, env=env, check=True)
    return ROOT / "dist/casefile.vsix"
