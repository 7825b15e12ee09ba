"""One JSON document."""

import json
from typing import Any

from casefile_lsp.report.entries import Entry, Located, count_statuses


def render(entries: list[Entry]) -> str:
    return json.dumps({"cases": [*map(_case, entries)], "summary": count_statuses(entries)}) + "\n"


def _case(entry: Entry) -> dict[str, Any]:
    optional = {"reason": entry.reason, "flaky": entry.flakiness, "reproduce": entry.reproduce}
    return {
        "path": entry.path,
        "status": entry.status,
        "duration_ms": round(entry.seconds * 1000),
        "problems": [*map(_problem, entry.problems)],
        **{name: value for name, value in optional.items() if value},
    }


def _problem(problem: Located) -> dict[str, Any]:
    fields = {
        "code": problem.code,
        "severity": problem.severity,
        "message": problem.message,
        "line": problem.line,
        "column": problem.column,
    }
    if problem.sides:
        fields["expected"], fields["actual"] = problem.sides
    if problem.rows:
        fields["diff"] = problem.diff
    return fields
