"""editors/emacs, in real Emacs on a real terminal."""

from tests.editors.nvim.cases import FAILING, PASSING
from tests.editors.terminal import EDITORS, Terminal, editor_environment, eventually
from tests.editors.tools import require

# Otherwise a fresh HOME has Emacs compile Eglot in the background.
QUIET = "(setq native-comp-jit-compilation nil)"


def meta_x(emacs, command):
    emacs.press("M-x")
    emacs.enter(command)


def code_action(emacs, title):
    emacs.press("C-c", "C-c")
    emacs.wait_for("Pick an action")
    emacs.enter(title)


def test_diagnostics_run_hover_and_accept(tmp_path):
    (tmp_path / "casefile.yaml").write_text("command: cat\n")
    case = tmp_path / "a.case.yaml"
    case.write_text(FAILING + "stdrr: ''\n")
    config = EDITORS / "emacs/casefile.el"
    command = [require("emacs"), "-Q", "-nw", "--eval", QUIET, "--load", config, case.name]
    with Terminal(command, tmp_path, editor_environment(tmp_path / "home"), columns=120) as emacs:
        emacs.wait_for("(Casefile", "[1 0]")
        meta_x(emacs, "flymake-goto-next-error")
        emacs.wait_for("`stderr`")
        emacs.press("C-k", "C-k")
        emacs.wait_for("[0 0]")

        code_action(emacs, "Run this case")
        emacs.wait_for("[1 0]")
        meta_x(emacs, "flymake-goto-prev-error")
        emacs.wait_for("expected `too`, got `two`")
        emacs.press("C-h", ".")
        emacs.wait_for("- too", "+ two")

        code_action(emacs, "Accept the actual output")
        emacs.wait_for("[0 0]")
        emacs.press("C-x", "C-s")
        eventually(lambda: case.read_text() == PASSING, emacs.screen)
