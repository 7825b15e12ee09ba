import shutil
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.editors.tools import require
from tests.editors.vscode.browser import open_desktop
from tests.editors.vscode.code_server import SERVER, SYSTEM_PATH, VIEWPORT, open_vscode
from tests.editors.vscode.vsix import build_vsix
from tests.editors.vscode.window import eventually, write_files


@pytest.fixture(scope="package")
def launch(tmp_path_factory):
    require("code-server")
    with open_desktop(tmp_path_factory.mktemp("browser")) as desktop:
        yield partial(open_vscode, desktop, build_vsix())


@pytest.fixture(scope="package")
def shared_window(launch, tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    write_files(home / "project", {"casefile.yaml": "command: echo\n"})
    with launch(home, home / "project", path=[SERVER.parent, *SYSTEM_PATH]) as window:
        yield window


@pytest.fixture
def window(shared_window):
    """On a project whose program is `echo`, with no cases, results or open editors."""
    window = shared_window
    yield window
    window.page.keyboard.press("Escape")
    window.page.set_viewport_size(VIEWPORT)
    window.command("File: Save All Files")
    expect(window.page.locator(".tab.dirty")).to_have_count(0)
    window.command("View: Close All Editors")
    window.command("Notifications: Clear All Notifications")
    for entry in window.folder.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name != "casefile.yaml":
            entry.unlink()
    starts = window.log().count("PATH: using")
    window.command("Casefile: Restart Server")
    eventually(lambda: window.log().count("PATH: using") > starts)
    window.expect_summary("Ready")
