"""What a user does in a VS Code window, and where things are on its screen."""

import re
import time

import psutil
from playwright.sync_api import expect

PATIENCE_SECONDS = 60
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def eventually(probe, seconds=PATIENCE_SECONDS):
    """The probe's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return value


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)


def spaced(text):
    """A pattern for text in an editor, which draws spaces as no-break spaces."""
    return re.compile(r"\s+".join(map(re.escape, text.split())))


class Window:
    def __init__(self, page, home, folder):
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = page
        self.home = home
        self.folder = folder
        self.editor = page.locator(".editor-group-container.active .editor-instance")
        self.lines = self.editor.locator(".view-lines").first
        self.squiggles = self.editor.locator(".squiggly-error")
        self.status = page.locator("[id='casefile-lsp.casefile.status'] a")
        self.results = page.locator(".part.panel")

    def command(self, title):
        self._quick_open(f">{title}", title)

    def open(self, name):
        """By its full path, which needs no search."""
        base = name.rpartition("/")[2]
        self._quick_open(str(self.folder / name), base)
        expect(self.editor.locator(f".monaco-editor[data-uri$='/{name}']")).to_be_visible()

    def _quick_open(self, typed, label):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(typed)
        self.pick(label)

    def pick(self, label):
        rows = self.page.locator(".quick-input-list .monaco-list-row .label-name")
        rows.filter(has_text=re.compile(rf"^\s*{re.escape(label)}$")).first.click()

    def line(self, text):
        return self.lines.locator(".view-line").filter(has_text=spaced(text))

    def retype(self, old, new):
        """Replaces the last line that holds `old`, but for its indentation."""
        self.line(old).last.click(position={"x": 2, "y": 5})
        for key in ["End", "Shift+Home"]:
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(new)

    def save(self):
        self.command("File: Save")
        expect(self.page.locator(".tab.active.dirty")).to_have_count(0)

    def lens(self, text):
        return self.editor.locator(".codelens-decoration a:visible").filter(has_text=text)

    def hover_squiggle(self):
        box = eventually(self.squiggles.first.bounding_box)
        self.page.mouse.move(box["x"] + 12, box["y"] + box["height"] / 2, steps=4)
        return self.page.locator(".monaco-hover:visible")

    def gutter(self, icon):
        return self.editor.locator(f".testing-run-glyph.codicon-testing-{icon}-icon")

    def notification(self, text):
        return self.page.locator(".notification-toast").filter(has_text=text)

    def show_tests(self):
        self.command("Testing: Focus on Test Explorer View")

    def row(self, name):
        label = self.page.locator(".label", has_text=re.compile(rf"^{re.escape(name)}"))
        return self.page.locator(".test-explorer .monaco-list-row").filter(has=label)

    def row_icon(self, name, icon):
        return self.row(name).locator(f".computed-state.codicon-testing-{icon}-icon")

    def expand(self, name):
        if self.row(name).get_attribute("aria-expanded") != "true":
            self.row(name).locator(".monaco-tl-twistie").click()

    def row_action(self, name, action):
        self.row(name).hover()
        self.row(name).locator(f"a[aria-label^='{action}']").click()

    def menu(self, target, label):
        target.click(button="right")
        item = self.page.get_by_role("menuitem", name=label)
        item.hover()  # A menu ignores a click that comes at once.
        self.page.keyboard.press("Enter")

    def log(self):
        return "".join(log.read_text() for log in self.home.glob("data/logs/**/Casefile.log"))

    def write(self, files):
        write_files(self.folder, files)

    def expect_summary(self, summary):
        expect(self.status).to_have_attribute("aria-label", f"Casefile: {summary}")

    def servers(self):
        """The language servers that this window has running."""
        return [
            process
            for process in psutil.process_iter(["name", "cwd"])
            if process.info == {"name": "casefile-lsp", "cwd": str(self.folder)}
        ]
