"""Judges a case against an outcome that is given, not run."""

from casefile_lsp.core.loading import CaseFile, ConfigFile
from casefile_lsp.core.results import judge
from casefile_lsp.model import Change, Ending, Exit, FileKind, Files, FileState, Outcome, Run

CWD = "/tmp/casefile-pretend/work"


def loaded(text, config=""):
    return CaseFile("/p/a.case.yaml", text, ConfigFile("/p/casefile.yaml", f"command: x\n{config}"))


def judged(text, stdout=b"", stderr=b"", status=0, *, files=None, calls=(), config=""):
    """Every step is taken to do the same, creating `files`."""
    file = loaded(text, config)
    assert not file.errors, file.errors
    states = {path: FileState(FileKind.FILE, data, data) for path, data in (files or {}).items()}
    changes = dict.fromkeys(states, Change.CREATED)
    outcome = Outcome(Exit(Ending.EXITED, status, stdout, stderr), Files(states, changes), calls)
    return judge(file, Run(file.plan.inputs, CWD, 0.0, (outcome,) * len(file.case.steps)))
