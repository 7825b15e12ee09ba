"""Installs our wheel and the peers, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
HOME = Path.home() / ".cache/casefile-lsp/benchmarks"
PYTHON_PEERS = ["cram", "prysk", "black", "pytest"]
NODE_PEERS = ["yaml-language-server", "vitest", "yaml", "acorn"]


class Tools(NamedTuple):
    bin: Path
    node_modules: Path
    env: dict[str, str]

    def program(self, name: str) -> str:
        return shutil.which(name, path=self.env["PATH"]) or name


def install() -> Tools:
    venv, modules = HOME / "venv", HOME / "node_modules"
    pip = [venv / "bin/pip", "install", "--quiet"]
    if not modules.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([*pip, *PYTHON_PEERS, ROOT], check=True, capture_output=True)
        npm = ["npm", "install", "--silent", "--prefix", HOME]
        subprocess.run([*npm, *NODE_PEERS], check=True)
    subprocess.run([*pip, "--force-reinstall", "--no-deps", ROOT], check=True, capture_output=True)
    path = os.pathsep.join([str(venv / "bin"), str(modules / ".bin"), os.environ["PATH"]])
    return Tools(venv / "bin", modules, os.environ | {"PATH": path, "XDG_CACHE_HOME": str(HOME)})
