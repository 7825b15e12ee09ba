"""Writes the results into docs/performance.md, with a chart."""

import math
import os
import platform
import re
from html import escape
from pathlib import Path

from benchmarks.measuring import Bound, Growth, Row, Versus
from benchmarks.tools import ROOT

HEADINGS = {
    Versus: ["Work", "casefile", "Peer", "Peer / casefile", "Target"],
    Bound: ["Work", "casefile", "Limit"],
    Growth: ["Work, at its usual size", "Usual", "Ten times that", "Growth"],
}


def record(rows: list[Row]) -> None:
    sections = [_machine(), "![Times better than each peer](images/performance.svg)"]
    for kind, headings in HEADINGS.items():
        table = [
            headings,
            ["---"] * len(headings),
            *(r.cells() for r in rows if isinstance(r, kind)),
        ]
        sections.append("\n".join(f"| {' | '.join(cells)} |" for cells in table))
    page = ROOT / "docs/performance.md"
    body = "\n\n".join(sections)
    page.write_text(
        re.sub(r"(?s)(<!-- figures -->\n).*(<!-- end -->)", rf"\1{body}\n\2", page.read_text())
    )
    charted = [row for row in rows if isinstance(row, Versus) and row.target]
    (ROOT / "docs/images/performance.svg").write_text(_chart(charted))


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    return f"Measured on Linux with {cores}, and Python {platform.python_version()}."


def _chart(rows: list[Versus]) -> str:
    def x(ratio: float) -> float:
        return round(440 + 70 * math.log(ratio), 1)

    height = 28 * len(rows) + 40
    shapes = [
        f'<rect width="860" height="{height}" fill="white"/>',
        '<text x="440" y="18">Times better than the peer (log scale); | marks the target</text>',
    ]
    for index, row in enumerate(rows):
        y, end, target = 30 + 28 * index, x(row.ratio), x(row.target or 1)
        shapes += [
            f'<text x="432" y="{y + 14}" text-anchor="end">{escape(row.work.replace("`", ""))} ({row.peer})</text>',
            f'<rect x="{min(end, 440)}" y="{y}" width="{abs(end - 440):.1f}" height="20" fill="#4a8fd4"/>',
            f'<rect x="{target - 1}" y="{y - 2}" width="2" height="24"/>',
            f'<text x="{max(end, target) + 8}" y="{y + 14}">{row.ratio:.1f}x</text>',
        ]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {height}" font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *shapes, "</svg>\n"])
