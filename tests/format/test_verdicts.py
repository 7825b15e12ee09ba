"""Verdicts on stored runs: files, calls, endings and staleness."""

import pytest

from casefile_lsp import limits
from casefile_lsp.compare import matching
from casefile_lsp.compare.presentation import describe
from casefile_lsp.core import accept as accepting
from casefile_lsp.core.accept import CannotAcceptError, Part, accept, acceptable_parts, check_stream
from casefile_lsp.core.results import judge
from casefile_lsp.model import (
    CallMade,
    Change,
    Ending,
    Exit,
    FileKind,
    Files,
    FileState,
    Outcome,
    Run,
    SetupFailure,
)
from tests.support.pretend import CWD, judged, loaded

EXITED = Exit(Ending.EXITED)
X = FileState(FileKind.FILE, b"x", b"x")
UNKEPT = FileState(FileKind.FILE, b"digest")
LINK, FOLDER, PIPE, UNWATCHED = (
    FileState(kind)
    for kind in (FileKind.LINK, FileKind.FOLDER, FileKind.SPECIAL, FileKind.UNWATCHED)
)


def after(text, outcome, config="", **run):
    file = loaded(text, config)
    return judge(file, Run(file.plan.inputs, CWD, 0.0, (outcome,), **run))


def accepted(result):
    try:
        return accept(result).file.text
    except CannotAcceptError:
        return None


@pytest.mark.parametrize(
    ("listed", "states", "status", "new"),
    [
        ("a: x", {"a": X}, "passed", None),
        ("a: y", {"a": X}, "failed", 'a: "x"'),
        ("a: {like: 'y{{*}}'}", {"a": X}, "failed", 'a: {like: "x"}'),
        ("a: ''", {}, "failed", "a: null"),
        ("a: {}", {}, "failed", "a: null"),
        ("a: {}", {"a": PIPE}, "passed", None),
        ("a: null", {}, "passed", None),
        ("a: null", {"a": X}, "failed", 'a: "x"'),
        ("a: null", {"a": LINK}, "failed", "a: {}"),
        ("a: null", {"a": PIPE}, "failed", None),
        ("a: ''", {"a": LINK}, "failed", None),
        ("./d/e/a: null", {"d": LINK}, "failed", None),
        ("./d/a: y", {"d": FOLDER, "d/a": X}, "failed", './d/a: "x"'),
        ("a: ''", {"a": UNKEPT}, "stale", None),
        ("a: null", {"a": UNWATCHED}, "stale", None),
        ("d/a: null", {"d": UNWATCHED}, "stale", None),
    ],
)
def test_listed_files(listed, states, status, new):
    result = after(f"after: {{{listed}}}", Outcome(EXITED, Files(states, {})))
    assert (result.status if result else "stale") == status
    assert (result and accepted(result)) == (new and f"after: {{{new}}}")


@pytest.mark.parametrize(
    ("state", "change", "new"),
    [
        (X, Change.CHANGED, "|-\n    x"),
        (None, Change.DELETED, "null"),
        (UNKEPT, Change.CREATED, None),
    ],
)
def test_unlisted_files(state, change, new):
    outcome = Outcome(EXITED, Files({"a": state} if state else {}, {"a": change}))
    result = after("after: {}\n", outcome)
    assert (result.status, accepted(result)) == ("failed", new and f"after:\n  a: {new}\n")
    assert after("exit_code: 0", outcome).status == "passed"
    assert after("after: {}", Outcome(EXITED)) is None


@pytest.mark.parametrize("extra", ["", "xfail: later"])
@pytest.mark.parametrize("ending", list(Ending)[1:])
def test_only_an_exit_can_meet_an_expectation(ending, extra):
    result = after(f"stdout: ''\n{extra}", Outcome(Exit(ending, reason="why")))
    assert result.status == ("error" if ending is Ending.NOT_STARTED else "failed")
    assert (accepted(result), acceptable_parts(result)) == (None, [])


def test_a_failed_setup_is_an_error():
    failure = SetupFailure(0, Exit(Ending.EXITED, 3, stderr=b"why"))
    result = after("setup: [x]\nstdout: ''", Outcome(EXITED), setup_failure=failure)
    assert (result.status, result.mismatches[0].where) == ("error", ("setup", 0))
    assert describe(result.mismatches[0]) == "setup: exited with 3\nstderr:\nwhy"


@pytest.mark.parametrize(("stdout", "status"), [(b"a", "failed"), (b"b", "xfailed")])
def test_xfail_is_never_accepted(stdout, status):
    result = judged("xfail: later\nstdout: a", stdout)
    assert (result.status, accepted(result), acceptable_parts(result)) == (status, None, [])


def test_strict_needs_no_expectation():
    assert judged("args: []", config="strict: true").status == "passed"


def test_replace_applies_in_order_to_streams_files_and_stub_input():
    config = "replace: {'[0-9]+': N, N: '\\1'}"
    text = "stdout: a\\1b\\1\nstderr: \\1\nafter: {f: \\1}\ncalls: [{run: c, stdin: \\1}]"
    calls = (CallMade(("c",), 0, b"4"),)
    result = judged(text, b"a12b3", b"5", files={"f": b"6"}, calls=calls, config=config)
    assert result.status == "passed"


def test_output_past_what_a_pattern_can_take_fails():
    result = judged("stdout: {like: '{{...}}'}", b"\n" * 1_000_001)
    assert [mismatch.code for mismatch in result.mismatches] == ["limit-mismatch"]


def test_a_stubs_input():
    text = "calls:\n  - run: c\n    stdin: old\n"
    result = judged(text, calls=(CallMade(("c",), 0, b"new\n"),))
    assert accept(result).file.text == text.replace("old", "|\n      new")
    assert not accept(result).needs_run
    assert judged(text, calls=(CallMade(("c",), None),)) is None
    anything = text.replace("old", "{}")
    assert judged(anything, calls=(CallMade(("c",), 0, b"x"),)).status == "passed"


def test_calls_must_be_made_and_no_others():
    assert judged("calls: [c]").status == "failed"
    assert judged("exit_code: 0", calls=(CallMade(("c",), None),)).status == "failed"


@pytest.mark.parametrize(
    "edit",
    [
        "args: [b]",
        "a.c: x",
        "stdin: x",
        "env: {A: b}",
        "timeout: 9",
        "setup: [x]",
        "then: [{}]",
        "skip: why",
        "stdot: x",
    ],
)
def test_a_changed_input_makes_a_run_stale(edit):
    assert judge(loaded(f"stdout: a\n{edit}"), judged("stdout: a", b"a").run) is None


def test_hunks_one_at_a_time():
    result = judged("stdout: |\n  a\n  2\n  c\n", b"1\n2\n3")
    assert accept(result, Part(("stdout",), 0)).file.text == "stdout: |\n  1\n  2\n  c\n"
    assert accept(result, Part(("stdout",), 1)).file.text == "stdout: |-\n  a\n  2\n  3\n"


def test_every_step_of_a_new_case_is_filled_in():
    assert accept(judged("then: [{}]\n")).file.case.steps[1].exit_code == 0


@pytest.mark.parametrize(
    "damage", ["", "stdout: other\n", "stdout: new\nargs: [x]\n", "stdot: new\n"]
)
def test_a_rewrite_that_does_not_hold_is_never_given_out(monkeypatch, damage):
    monkeypatch.setattr(accepting, "rewrite", lambda document, changes: damage or document.text)
    result = judged("stdout: old\n", b"new")
    for part in (None, Part(("stdout",))):
        with pytest.raises(CannotAcceptError):
            accept(result, part)


def test_a_rewrite_of_calls_or_an_added_stream_is_checked_too(monkeypatch):
    monkeypatch.setattr(accepting, "rewrite", lambda document, changes: "args: [x]\ncalls: []\n")
    with pytest.raises(CannotAcceptError):
        accept(judged("calls: [c]"))
    with pytest.raises(CannotAcceptError):
        check_stream(judged("exit_code: 0", b"x"), 0, "stdout")


@pytest.mark.parametrize(
    ("pattern", "stdout", "config", "passes"),
    [
        ("{{*}}", b"a\n", "", False),
        ("a{{*}}b{{*}}c", b"ac", "", False),
        ("{{*}}a{{*}}", b"a", "", True),
        ("{{cwd}}/a", b"/elsewhere/a", "", False),
        ("\\x1b{{*}}", b"\x1b", "", False),
        ("\\x1b{{*}}", b"\x1b", "readable_escapes: true", True),
        ("\\x1b{{*}}", b"\\x1b", "readable_escapes: true", False),
    ],
)
def test_patterns(pattern, stdout, config, passes):
    result = judged(f"stdout: {{like: '{pattern}'}}", stdout, config=config)
    assert result.status == ("passed" if passes else "failed")
    assert passes or judge(accept(result).file, result.run).status == "passed"


def test_a_search_through_long_output_checks_the_whole_line():
    text = 'stdout: {like: "{{...}}\\nab{{*}}!\\n{{...}}\\n"}'
    assert judged(text, b"xab!\n" * 99).status == "failed"
    assert judged(text, b"ab!\n" + b"xab!\n" * 99).status == "passed"


def test_work_past_the_allowance_fails_and_never_passes(monkeypatch):
    monkeypatch.setattr(matching, "_WORK_UNITS", -100)
    monkeypatch.setattr(limits, "REPLACE_SECONDS", -1)
    for text, config in (("stdout: {like: a}", ""), ("stdout: a", "replace: {a: a}")):
        assert [m.code for m in judged(text, b"a", config=config).mismatches] == ["limit-mismatch"]


def test_replace_cannot_grow_output_past_the_limit():
    result = judged("stdout: a", b"a" * 100, config=f"replace: {{a: {'b' * (1 << 20)}}}")
    assert [mismatch.code for mismatch in result.mismatches] == ["limit-mismatch"]


def test_what_a_mismatch_says_and_where():
    def said(result):
        return [(mismatch.where, describe(mismatch)) for mismatch in result.mismatches]

    assert said(judged("exit_code: 0\nthen: [{stdout: a}]", b"a", b"why\n", 1)) == [
        (("exit_code",), "exit_code: expected 0, got 1\nstderr:\nwhy"),
        (("then", 0, "exit_code"), "step 2: exit_code: expected 0, got 1\nstderr:\nwhy"),
    ]
    assert said(judged("args: []", b"", b"why\n", 1, config="strict: true")) == [
        (("stderr",), "stderr: must be empty, as the case omits it: got `why`"),
        (("exit_code",), "exit_code: expected 0, got 1"),
    ]
    assert said(after("timeout: 2", Outcome(Exit(Ending.TIMED_OUT)))) == [
        (("timeout",), "program: still running after 2 s, and stopped")
    ]


def test_accepting_calls_adds_no_stream_and_keeps_each_entry_once():
    calls = (CallMade(("b",), 1), CallMade(("c",), 2), CallMade(("a",), 0), CallMade(("a",), None))
    assert accept(judged("calls: [a, b, c]", b"o", calls=calls)).file.text == "calls: [b, c, a, a]"
    moved = judged("calls: [{run: a, stdout: r}, b, c]", calls=calls)
    assert accept(moved).file.text == "calls: [b, c, {run: a, stdout: r}, a]"
    assert accept(judged("calls: [x, b, c]", calls=calls[:2])).file.text == "calls: [b, c]"


def test_a_status_that_holds_is_left_as_written():
    assert accept(judged("stdout: a\nexit_code: '0'\n", b"b", b"e")).file.text.endswith(
        "exit_code: '0'\n"
    )
