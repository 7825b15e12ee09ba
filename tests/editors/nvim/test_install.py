"""The help file, and the install lines that need no other plugin."""

import re
import shutil
import subprocess

import pytest

from tests.editors.nvim.driver import PLUGIN

MANUAL = PLUGIN.parents[1] / "docs/neovim.md"


def test_the_help_tags_are_current_and_every_link_leads_somewhere(nvim, tmp_path):
    shutil.copy(PLUGIN / "doc/casefile.txt", tmp_path)
    nvim.command(f"helptags {tmp_path}")
    assert (tmp_path / "tags").read_text() == (PLUGIN / "doc/tags").read_text()
    links = re.findall(r"\|([^\s|`]+)\|", (PLUGIN / "doc/casefile.txt").read_text())
    tags = nvim.get("vim.fn.readfile(vim.env.VIMRUNTIME .. '/doc/tags')")
    tags += (PLUGIN / "doc/tags").read_text().splitlines()
    assert set(links) <= {line.split("\t")[0] for line in tags}


@pytest.mark.parametrize("program", ["0.12"], indirect=True)
def test_the_manuals_lines_for_vim_pack(program, tmp_path, environment):
    clone = tmp_path / "casefile-lsp"
    shutil.copytree(PLUGIN, clone / "editors/nvim")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the plugin"]):
        subprocess.run([*git, *words], cwd=clone, env=environment, check=True)
    [lines] = re.findall(r"```lua\n(vim\.pack.*?)```", MANUAL.read_text(), re.DOTALL)
    init = tmp_path / "init.lua"
    agree = "vim.fn.confirm = function() return 1 end\n"
    init.write_text(agree + lines.replace("/path/to/casefile-lsp", str(clone)))
    probe = "lua io.write(vim.fn.exists(':Casefile'))"
    command = [program, "--headless", "-u", init, "-c", probe, "-c", "qall"]
    assert subprocess.check_output(command, env=environment, text=True, timeout=60) == "2"
