"""Takes the screenshots of VS Code. Run `.venv/bin/python -m scripts.screenshot_vscode`."""

import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode.browser import open_desktop
from tests.editors.vscode.code_server import SERVER, SYSTEM_PATH, open_vscode
from tests.editors.vscode.vsix import ROOT, build_vsix

IMAGES = ROOT / "docs/images"
FAILING = "failing/wrong-count.case.yaml"
SETTINGS = {
    "breadcrumbs.enabled": False,
    "editor.fontSize": 17,
    "editor.hover.above": False,
    "editor.occurrencesHighlight": "off",
    "editor.renderLineHighlight": "none",
    "testing.automaticallyOpenTestResults": "neverOpen",
    "window.commandCenter": False,
    "workbench.hover.delay": 60_000,
}
ANIMATION_MS = 1500


def save(window, name):
    """Leaves out the title bar, which is the browser's version of it."""
    page = window.page
    page.wait_for_timeout(ANIMATION_MS)
    top = page.locator(".part.editor").bounding_box()["y"]
    size = page.viewport_size
    clip = {"x": 0, "y": top, "width": size["width"], "height": size["height"] - top}
    page.screenshot(path=IMAGES / name, clip=clip)


def failing_case(window):
    window.page.set_viewport_size({"width": 1100, "height": 520})
    window.open(FAILING)
    window.command("View: Toggle Primary Side Bar Visibility")
    window.lens("Run").click()
    expect(window.lens("Accept")).to_be_visible()
    expect(window.hover_squiggle()).to_be_visible()
    save(window, "vscode.png")
    window.page.keyboard.press("Escape")


def explorer(window):
    window.page.set_viewport_size({"width": 1180, "height": 540})
    window.show_tests()
    window.command("Test: Run All Tests")
    for folder in ["wordcount", "formatter", "failing"]:
        window.expand(folder)
    expect(window.row_icon("wordcount", "passed")).to_be_visible()
    expect(window.status).not_to_have_attribute("aria-label", re.compile("running"))
    window.row("wrong-count").click()
    expect(window.editor.get_by_text("Accept", exact=True)).to_be_visible()
    window.page.mouse.move(0, 0)
    save(window, "vscode-explorer.png")


def main():
    vsix = build_vsix()
    with tempfile.TemporaryDirectory() as folder, open_desktop(Path(folder)) as desktop:
        home = Path(folder)
        examples = shutil.copytree(ROOT / "examples", home / "examples")
        path = [SERVER.parent, Path(shutil.which("node")).parent, *SYSTEM_PATH]
        with open_vscode(desktop, vsix, home, examples, path=path, settings=SETTINGS) as window:
            failing_case(window)
            explorer(window)


if __name__ == "__main__":
    main()
