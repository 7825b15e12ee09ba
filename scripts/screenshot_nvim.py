"""Makes docs/images/neovim.png from the screen of real Neovim.

Needs the tools of .ci/install-editors. From the repository's root:

    .venv/bin/python -m scripts.screenshot_nvim
"""

import html
import os
import subprocess
import tempfile
from pathlib import Path

from rich.terminal_theme import DEFAULT_TERMINAL_THEME
from rich.text import Text

from tests.editors.nvim.driver import command_line
from tests.editors.terminal import Terminal, editor_environment
from tests.editors.tools import require
from tests.editors.vscode.browser import OFFLINE

TARGET = Path(__file__).parents[1] / "docs/images/neovim.png"
COLUMNS, ROWS = 100, 16
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9.6, 21, 14
BACKGROUND = "#14161b"

FAILING = """\
# Counts the lines of each file.
args: [-l, a.txt, b.txt]
a.txt: |
  a
  b
b.txt: |
  c
stdout: |
  2 a.txt
  2 b.txt
  3 total
"""
MALFORMED = """\
# A missing file is an error.
args: [-l, nope.txt]
stderr:
  like: "wc: nope.txt: {{*}}"
exit-code: 1
"""
SETTINGS = (
    "set termguicolors background=dark number signcolumn=yes splitright noruler noshowcmd"
    " statusline=\\ %f fillchars=eob:\\ "
)
CHROMIUM_FLAGS = ("--headless", "--hide-scrollbars", *OFFLINE)


def capture(folder):
    (folder / "casefile.yaml").write_text("command: wc\n")
    (folder / "lines.case.yaml").write_text(FAILING)
    (folder / "missing.case.yaml").write_text(MALFORMED)
    files = ("-O", "lines.case.yaml", "missing.case.yaml")
    command = command_line(require("nvim", "nvim-0.12"), "--cmd", SETTINGS, *files)
    with Terminal(command, folder, editor_environment(folder / "home"), COLUMNS, ROWS) as nvim:
        nvim.wait_for("▶ Run", "exit_code")
        nvim.enter(":vertical resize 54 | Casefile run")
        nvim.wait_for("Accept output", "actual", "1 failed")
        return nvim.screen(colours=True)


def cells(screen):
    """Each character in a box of its own, so that glyphs of other fonts keep to the grid."""
    text = Text.from_ansi(screen)
    styles = [""] * len(text)
    for span in text.spans:
        css = span.style.get_html_style(DEFAULT_TERMINAL_THEME)
        styles[span.start : span.end] = [css] * (span.end - span.start)
    for character, css in zip(text.plain, styles, strict=True):
        yield "<br>" if character == "\n" else f'<i style="{css}">{html.escape(character)}</i>'


def page(screen):
    return f"""<!doctype html><meta charset="utf-8"><style>
body {{ margin: {MARGIN}px; background: {BACKGROUND}; color: #e0e2ea; white-space: pre;
        font: 16px/{CELL_HEIGHT}px "DejaVu Sans Mono", monospace }}
i {{ display: inline-block; vertical-align: top; font-style: normal;
     width: {CELL_WIDTH}px; height: {CELL_HEIGHT}px }}
</style><body>{"".join(cells(screen))}"""


def photograph(screen, folder, target):
    source = folder / "screen.html"
    source.write_text(page(screen), encoding="utf-8")
    rows = screen.splitlines()
    columns = max(len(Text.from_ansi(row)) for row in rows)
    width, height = round(columns * CELL_WIDTH), len(rows) * CELL_HEIGHT
    # Chromium probes the network whatever its flags say, so it gets none.
    offline = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-rn"]
    command = [
        *offline,
        require("chromium"),
        *CHROMIUM_FLAGS,
        "--no-sandbox",
        f"--user-data-dir={folder / 'chromium'}",
        f"--window-size={width + 2 * MARGIN},{height + 2 * MARGIN}",
        f"--screenshot={target}",
        source.as_uri(),
    ]
    subprocess.run(command, check=True, capture_output=True)


def main():
    with tempfile.TemporaryDirectory() as name:
        photograph(capture(Path(name)), Path(name), TARGET)
    print(TARGET)


if __name__ == "__main__":
    main()
