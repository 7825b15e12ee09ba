"""Which buffers get a server, and which server."""

import os

import pytest

from tests.editors.nvim.cases import FAILING, MISSPELT, PASSING
from tests.editors.terminal import SERVER

NOT_FOUND = "casefile: casefile-lsp is not on PATH; see :help casefile-server"


@pytest.fixture
def no_server_on_path(nvim, tmp_path):
    nvim.lua("vim.env.PATH = ...", str(tmp_path / "empty"))


@pytest.fixture
def project_server(write, project):
    """The file that the project's own server leaves behind when it starts."""
    trace = project / "started"
    write(".venv/bin/casefile-lsp", f"#!/bin/sh\n: > '{trace}'\nexec '{SERVER}'\n").chmod(0o755)
    return trace


def answer_prompts(nvim, choice):
    nvim.lua(
        """
        local choice = ...
        _G.prompts = 0
        vim.fn.mkdir(vim.fn.stdpath("state"), "p")
        vim.fn.confirm = function(_, choices)
          _G.prompts = _G.prompts + 1
          return vim.fn.index(vim.split(choices, "\\n"), choice) + 1
        end
        """,
        choice,
    )


def health(nvim):
    nvim.command("checkhealth casefile")
    nvim.until_in(nvim.text, "Fixture highlighting")
    return nvim.text()


def test_attaches_by_name_and_keeps_the_filetype(nvim, write):
    for name in ("a.case.yaml", "b.case.yml", "casefile.yaml", "new.case.yaml"):
        nvim.open(write(name, PASSING) if name[1] == "." else name)
        assert nvim.get("vim.bo.filetype") == "yaml"
    for name in ("other.yaml", "my-casefile.yaml", "fugitive:///a.case.yaml"):
        nvim.command(f"edit {name}")
        assert nvim.clients() == []
    assert nvim.get("#vim.lsp.get_clients()") == 1


def test_runs_a_file_outside_any_project(nvim, tmp_path):
    path = tmp_path / "é [1] (x)+.case.yaml"
    path.write_text(FAILING + "command: cat\n")
    nvim.open(path)
    nvim.casefile("run", says="1 failed")
    nvim.until_in(nvim.virtual_lines, (6, "    actual   two"))


def test_projects_share_one_server(nvim, write, project, tmp_path):
    (tmp_path / "second/.git").mkdir(parents=True)
    nvim.open(write("a.case.yaml", PASSING))
    nvim.open(tmp_path / "second/b.case.yaml")
    folders = nvim.get("vim.lsp.buf.list_workspace_folders()")
    assert folders == [str(project), str(tmp_path / "second")]


def test_follows_a_renamed_or_reloaded_buffer(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.command("saveas b.case.yaml")
    nvim.casefile("run", says="1 failed")
    assert nvim.quickfix() == [("b.case.yaml", 6)]
    write("b.case.yaml", MISSPELT)
    nvim.command("edit!")
    nvim.until(nvim.diagnostics, [(1, "misspelt-key")])
    nvim.command("saveas plain.yaml")
    nvim.until(nvim.clients, [])
    assert nvim.lens() == ""


def test_keeps_the_users_lsp_config(nvim, write):
    nvim.lua("vim.lsp.config('*', { on_init = function() _G.initialized = true end })")
    nvim.open(write("a.case.yaml", PASSING))
    assert nvim.get("_G.initialized")


@pytest.mark.usefixtures("no_server_on_path")
def test_a_missing_server_gives_one_message_and_can_be_supplied_later(nvim, write):
    for name in ("a.case.yaml", "b.case.yaml"):
        nvim.command(f"edit {write(name, MISSPELT)}")
    assert nvim.messages() == [NOT_FOUND]
    assert "ERROR casefile-lsp is not on PATH" in health(nvim)
    nvim.command("tabclose")
    nvim.configure(cmd=[str(SERVER), "--stdio"])
    nvim.command("Casefile restart")
    nvim.until(nvim.diagnostics, [(1, "misspelt-key")])


def test_a_wrong_cmd_is_named(nvim, write):
    nvim.configure(cmd="/nowhere/server")
    nvim.command(f"edit {write('a.case.yaml', PASSING)}")
    nvim.until(nvim.messages, ["casefile: vim.g.casefile.cmd is not executable: /nowhere/server"])


def test_an_untrusted_project_server_is_not_started(nvim, write, project_server):
    nvim.lua("vim.env.PATH = ...", os.pathsep.join([".venv/bin", "."]))
    answer_prompts(nvim, "&ignore")
    for name in ("a.case.yaml", "b.case.yaml"):
        nvim.command(f"edit {write(name, PASSING)}")
    assert nvim.messages() == [
        "casefile: the server in .venv is not trusted; see :help casefile-trust"
    ]
    assert "starts only if you trust" in health(nvim)
    assert nvim.get("_G.prompts") == 1
    assert not project_server.exists()


@pytest.mark.usefixtures("no_server_on_path")
def test_a_trusted_project_server_is_started(nvim, write, project_server):
    answer_prompts(nvim, "&allow")
    nvim.open(write("cases/a.case.yaml", PASSING))
    assert project_server.exists()


def test_the_server_on_path_comes_before_the_projects(nvim, write, project_server):
    nvim.open(write("a.case.yaml", PASSING))
    assert not project_server.exists()


def test_restart_forgets_results_and_keeps_working(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    nvim.command("Casefile restart")
    nvim.until(nvim.status, "")
    nvim.until(nvim.virtual_lines, [])
    nvim.casefile("run", says="1 failed")
    nvim.until_in(nvim.lens, "Accept")


def test_a_command_brings_back_a_server_that_has_gone(nvim, write):
    nvim.open(write("a.case.yaml", PASSING))
    nvim.command("6s/two/too/")
    nvim.lua("vim.lsp.get_clients()[1]:stop()")
    nvim.until(lambda: nvim.get("#vim.lsp.get_clients()"), 0)
    nvim.casefile("run", says="1 failed")


def test_health_names_the_server_and_wrong_options(nvim, write):
    nvim.configure(run_on_safe=True, lenses="yes")
    nvim.open(write("a.case.yaml", PASSING))
    report = health(nvim)
    assert f"OK running: {SERVER}" in report
    assert "vim.g.casefile.run_on_safe is not an option" in report
    assert "vim.g.casefile.lenses must be a boolean" in report
