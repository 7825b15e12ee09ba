"""editors/helix, in real Helix on a real terminal."""

import re
import shutil

from tests.editors.nvim.cases import FAILING, PASSING
from tests.editors.terminal import EDITORS, Terminal, editor_environment, eventually
from tests.editors.tools import require


def start(tmp_path, text):
    helix, env = require("hx", "helix"), editor_environment(tmp_path / "home")
    shutil.copytree(EDITORS / "helix", tmp_path / "home/.config/helix")
    (tmp_path / "casefile.yaml").write_text("command: cat\n")
    (tmp_path / "a.case.yaml").write_text(text)
    return Terminal([helix, "a.case.yaml"], tmp_path, env)


def code_action(helix, title):
    helix.press("Space", "a")
    rows = helix.wait_for(title).splitlines()
    [column] = [row.index(title) for row in rows if title in row]
    menu = [row for row in rows if re.match("Run|Accept|Change|Rename|Replace", row[column:])]
    helix.press(*["Down"] * next(at for at, row in enumerate(menu) if title in row), "Enter")


def colour_of(word, row):
    return re.findall(r"\x1b\[38;[\d;]+m", row.partition(word)[0])[-1]


def test_diagnostics_run_hover_and_accept(tmp_path):
    with start(tmp_path, FAILING + "stdrr: ''\n") as helix:
        helix.wait_for("● 1")
        helix.press("]", "d")
        helix.wait_for("`stderr`")
        helix.press("x", "d")
        helix.wait_for(without=["●"])

        code_action(helix, "Run this case")
        helix.wait_for("● 1")
        helix.press("g", "g", "]", "d")
        helix.wait_for("expected `too`, got `two`")
        helix.press("Space", "k")
        helix.wait_for("- too", "+ two")
        helix.press("Escape")
        helix.wait_for(without=["- too"])

        code_action(helix, "Accept")
        helix.wait_for(without=["too", "●"])
        helix.enter(":write")
        eventually(lambda: (tmp_path / "a.case.yaml").read_text() == PASSING, helix.screen)


def test_a_fixture_is_highlighted_by_its_name(tmp_path):
    with start(tmp_path, "a.py: |\n  import os\nstdout: |\n  import os\n") as helix:
        helix.wait_for("import os")
        _, fixture, _, stdout, *_ = helix.screen(colours=True).splitlines()
        assert colour_of("import", fixture) != colour_of("os", fixture)
        assert colour_of("import", stdout) == colour_of("os", stdout)
