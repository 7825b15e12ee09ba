"""JUnit XML. All text passes through `visible`, which leaves only what XML 1.0 allows."""

import posixpath
from xml.etree import ElementTree

from casefile_lsp.display import visible
from casefile_lsp.model import Status
from casefile_lsp.report.entries import Entry, count_statuses
from casefile_lsp.report.text import failure_text


def render(entries: list[Entry]) -> str:
    counts = count_statuses(entries)
    totals = {
        "name": "casefile",
        "tests": str(len(entries)),
        "failures": str(counts[Status.FAILED]),
        "errors": str(counts[Status.ERROR]),
        "time": f"{sum(entry.seconds for entry in entries):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    skipped = str(counts[Status.SKIPPED] + counts[Status.XFAILED])
    ElementTree.SubElement(root, "testsuite", totals, skipped=skipped).extend(map(_case, entries))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document.decode() + "\n"


def _case(entry: Entry) -> ElementTree.Element:
    path = visible(entry.path)
    folder = posixpath.dirname(path).strip("/").replace("/", ".") or "casefile"
    case = ElementTree.Element(
        "testcase", classname=folder, name=path, file=path, time=f"{entry.seconds:.3f}"
    )
    if entry.status.is_bad:
        first = entry.problems[0]
        tag = "error" if entry.status is Status.ERROR else "failure"
        message = visible(first.message.partition("\n")[0])
        detail = ElementTree.SubElement(case, tag, type=first.code.value, message=message)
        detail.text = visible(failure_text(entry), keep="\n\t")
    elif entry.status is not Status.PASSED:
        ElementTree.SubElement(case, "skipped", message=visible(f"{entry.status}: {entry.reason}"))
    return case
