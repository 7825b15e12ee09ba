"""What a person sees, on a real terminal."""

import pytest

from tests.editors.nvim.cases import FAILING, PASSING
from tests.editors.nvim.driver import command_line
from tests.editors.terminal import SERVER, Terminal

PROMPT = "Press ENTER"


@pytest.fixture
def start(program, project, environment):
    def start(*arguments):
        return Terminal(command_line(program, *arguments), project, environment, 80, 24)

    return start


def test_run_hover_diff_and_accept(start, write):
    write("a.case.yaml", FAILING)
    with start("a.case.yaml") as nvim:
        assert nvim.wait_for("▶ Run").startswith("▶ Run\nstdin: |")
        nvim.enter(":Casefile run")
        screen = nvim.wait_for("Accept output", "expected too", "actual   two", "1 failed")
        assert screen.count("expected") == 1
        assert PROMPT not in screen

        nvim.press("G", "$", "K")
        nvim.wait_for("- too", "+ two")
        nvim.enter(":Casefile diff")
        nvim.wait_for("a: accept  q: close")
        nvim.press("a")
        nvim.wait_for("✓ passed", "accepted a.case.yaml", without=["too", "q: close", PROMPT])


def test_the_lens_stays_in_sight(start, write):
    write("a.case.yaml", "# " + "long " * 40 + "\n" + "# filler\n" * 60 + PASSING)
    with start("a.case.yaml") as nvim:
        nvim.wait_for("▶ Run")
        nvim.press("G")
        nvim.wait_for("stdout:", without=["▶ Run"])
        nvim.press("g", "g")
        nvim.wait_for("▶ Run")
        nvim.press("O", "new", "Escape")
        nvim.wait_for("▶ Run\n# new")
        nvim.press("d", "d", "d", "d")
        nvim.wait_for("▶ Run\n# filler")


def test_the_lens_shows_once_for_a_user_who_turns_on_neovims_own(start, write):
    write("a.case.yaml", PASSING)
    own = (
        "autocmd LspAttach,CursorMoved * lua local lens = vim.lsp.codelens;"
        " if lens.enable then lens.enable(true, { bufnr = 0 }) else lens.refresh() end"
    )
    with start("--cmd", own, "a.case.yaml") as nvim:
        nvim.wait_for("▶ Run")
        nvim.press("j")
        nvim.enter(":Casefile run")
        assert nvim.wait_for("✓ passed", "1 passed").count("▶ Run") == 1


def test_a_suite_opens_the_quickfix_window(start, write):
    write("a.case.yaml", PASSING)
    write("b.case.yaml", FAILING)
    with start() as nvim:
        nvim.enter(":Casefile all")
        row = "b.case.yaml|6 col 3| stdout: expected `too`, got `two`"
        nvim.wait_for(row, "Casefile failures", "1 failed, 1 passed", without=[PROMPT])
        nvim.enter(":cfirst")
        nvim.wait_for("✗ failed", "actual   two")


def test_a_project_server_asks_for_trust(start, write):
    write(".venv/bin/casefile-lsp", f"#!/bin/sh\nexec '{SERVER}'\n").chmod(0o755)
    write("a.case.yaml", PASSING)
    with start("--cmd", "let $PATH = '/nowhere'", "a.case.yaml") as nvim:
        nvim.wait_for("casefile: this project has its own casefile-lsp", "(a)llow")
        nvim.press("a")
        nvim.wait_for("▶ Run", without=[PROMPT])
