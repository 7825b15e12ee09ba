"""Collects casefiles as pytest tests. pytest loads this for every project, so it imports little."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from casefile_lsp.project.names import is_case_name

if TYPE_CHECKING:
    from casefile_lsp.core.loading import Loader
    from casefile_lsp.runner.session import Session

_SHARED = pytest.StashKey[tuple["Loader", "Session"]]()
_STATUS = "casefile_status"


def _shared(config: pytest.Config) -> tuple["Loader", "Session"]:
    if _SHARED not in config.stash:
        from casefile_lsp.core.loading import Loader
        from casefile_lsp.runner.session import Session

        session = Session()
        config.stash[_SHARED] = Loader(), session
        config.add_cleanup(session.close)
    return config.stash[_SHARED]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "casefile: a test collected from a *.case.yaml file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_case_name(file_path.name):
        return None
    loader, _ = _shared(parent.config)
    # Without either, the project runs its casefiles in some other way.
    has_config = loader.config_above(os.path.dirname(file_path)) is not None
    if not (has_config or loader.case(str(file_path)).mentions_command):
        return None
    return CaseCollector.from_parent(parent, path=file_path)


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    is_error = (_STATUS, "error") in getattr(report, "user_properties", ())
    return ("error", "E", "ERROR") if is_error and report.when == "call" else None


class CaseCollector(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = CaseItem.from_parent(self, name=self.path.name.rsplit(".", 2)[0])
        item.add_marker("casefile")
        yield item


class CaseFailedError(Exception):
    pass


class CaseItem(pytest.Item):
    def runtest(self) -> None:
        from casefile_lsp.core.results import run_case
        from casefile_lsp.display import visible
        from casefile_lsp.model import Status
        from casefile_lsp.report.entries import run_entry
        from casefile_lsp.report.text import accept_hint, failure_text

        loader, session = _shared(self.config)
        entry = run_entry(run_case(loader.case(str(self.path)), session))
        self.user_properties.append((_STATUS, entry.status.value))
        if entry.status is Status.SKIPPED:
            raise pytest.skip.Exception(visible(entry.reason), _use_item_location=True)
        if entry.status is Status.XFAILED:
            pytest.xfail(visible(entry.reason))
        if entry.status is not Status.PASSED:
            hint = f"\n\n{accept_hint(entry)}" if entry.can_accept else ""
            raise CaseFailedError(failure_text(entry) + hint)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CaseFailedError):
            from casefile_lsp.report.github import defuse_on_github

            return defuse_on_github(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
