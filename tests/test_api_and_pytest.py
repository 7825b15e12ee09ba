"""The Python API and the pytest plugin."""

import subprocess
import sys

import pytest

from casefile_lsp import api


def test_load_and_run(project):
    path = project.case("# Says hi.\nargs: [-c, cat a.c]\na.c: hi\nstdout: ho\n")
    assert api.find(project.root) == [str(path)]
    case = api.load(path)
    assert (case.description, case.files, case.problems) == ("Says hi.", {"a.c": b"hi"}, ())
    result = api.run(case)
    assert (result.status, result.ok, result.outputs) == ("failed", False, (api.Output(b"hi"),))
    assert (result.problems[0].line, result.problems[0].code) == (4, "stdout-mismatch")
    assert "+ hi" in result.report
    assert api.run(project.root / "gone.case.yaml").problems[0].code == "unreadable-file"


def test_the_callers_own_executor(project):
    (project.root / "casefile.yaml").unlink()
    path = project.case("args: [a.c]\na.c: hi\nstdout: HI\n")
    assert api.run(path, lambda request: api.Output(request.files[request.args[0]].upper())).ok
    assert not api.run(path, lambda request: api.Output("HI", exit_code=1)).ok
    with pytest.raises(FileNotFoundError):
        api.run(path, lambda request: (project.root / "gone").read_text())


def run_pytest(project, *arguments):
    command = [sys.executable, *arguments, "-m", "pytest", "-rA"]
    return subprocess.run(
        command, cwd=project.root, env=project.env, capture_output=True, text=True
    )


def test_pytest_collects_only_cases_with_a_program_and_shows_our_diff(project):
    (project.root / "casefile.yaml").unlink()
    project.case("args: [a]\nstdout: x", "for-another-runner")
    project.case("command: echo new\nstdout: old", "own")
    project.case("command: 'unclosed\nstdout: old", "broken")
    report = run_pytest(project).stdout
    assert "own.case.yaml:2:9: error[stdout-mismatch]" in report and "\n  + new\n" in report
    assert "1 failed, 1 error in" in report and "casefile_lsp/" not in report


def test_pytest_loads_next_to_nothing_without_cases(project):
    project.write(
        "test_a.py",
        "import sys\ndef test(): print(sorted(m for m in sys.modules if 'casefile' in m))",
    )
    loaded = [
        "casefile_lsp",
        *(f"casefile_lsp.{m}" for m in ("project", "project.names", "pytest_plugin")),
    ]
    assert str(loaded) in run_pytest(project).stdout
