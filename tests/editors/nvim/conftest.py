import subprocess

import pytest

from tests.editors.nvim.driver import Neovim
from tests.editors.terminal import editor_environment
from tests.editors.tools import missing, require


@pytest.fixture(scope="session", params=["0.11", "0.12"])
def program(request):
    name = f"nvim-{request.param}"
    found = require("nvim", name)
    version = subprocess.check_output([found, "--version"], text=True)
    return found if version.startswith(f"NVIM v{request.param}.") else missing(name)


@pytest.fixture
def project(tmp_path):
    """A repository whose program prints its input."""
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    (root / "casefile.yaml").write_text("command: cat\n")
    return root


@pytest.fixture
def write(project):
    def write(name, text):
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def environment(tmp_path):
    return editor_environment(tmp_path / "home")


@pytest.fixture
def nvim(program, project, environment):
    nvim = Neovim(program, project, environment)
    try:
        yield nvim
        assert nvim.get("vim.v.errmsg") == ""
    finally:
        nvim.close()
