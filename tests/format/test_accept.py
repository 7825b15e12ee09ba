"""Accepting makes the case pass, and changes nothing else."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile_lsp.core.accept import CannotAcceptError, Part, accept
from casefile_lsp.core.results import judge
from casefile_lsp.ide.edits import edits_between
from casefile_lsp.model import CallMade
from casefile_lsp.text import apply_edits
from tests.format.layouts import cases, outputs
from tests.support.pretend import CWD, judged

CONFIGS = st.sampled_from(["", "", "strict: true", "readable_escapes: true"])


@settings(max_examples=max(600, settings().max_examples))
@given(
    cases(),
    outputs,
    outputs,
    st.sampled_from([0, 7]),
    st.dictionaries(st.sampled_from(["out.txt", "a: b", "null"]), outputs),
    CONFIGS,
)
def test_any_bytes_in_any_layout(text, stdout, stderr, status, files, config):
    result = judged(text, stdout, stderr, status, files=files, config=config)
    if result.status == "passed":
        return
    new = accept(result).file
    again = judged(new.text, stdout, stderr, status, files=files, config=config)
    assert again.status == "passed"
    assert new.plan.inputs == result.file.plan.inputs
    assert sorted(re.findall(r"# c\d+", new.text)) == sorted(re.findall(r"# c\d+", text))
    assert new.text.startswith("\ufeff") == text.startswith("\ufeff")
    assert not re.search(r"(?<!\r)\n" if "\r\n" in text else "\r", new.text)
    assert apply_edits(text, edits_between(text, new.text)) == new.text
    with pytest.raises(CannotAcceptError, match="did not fail"):
        accept(again)
    for step in again.file.case.steps:
        if isinstance(step.stdout, bytes):
            other = again.run.outcomes[0].exit._replace(stdout=stdout + b"x")
            outcomes = tuple(o._replace(exit=other) for o in again.run.outcomes)
            assert judge(new, again.run._replace(outcomes=outcomes)).status == "failed"


@pytest.mark.parametrize(
    ("stdout", "written"),
    [
        (b"", '""'),
        (b"a\n", "|\n  a"),
        (b"a", "|-\n  a"),
        (b"a\n\n", "|+\n  a\n"),
        (b" a\n", "|2\n   a"),
        (b"\ta\n", "|2\n  \ta"),
        (b"a \n", '"a \\n"'),
        (b"a\xc2\xa0\n", '"a\\u00a0\\n"'),
        (b"\xff", "!!binary /w=="),
        (b"x" * 70 + b" \n y\n", f'"{"x" * 70} \\n\\\n  \\ y\\n"'),
        (f"{CWD}/a {{{{*}}}}\n".encode(), "\n  like: |\n    {{cwd}}/a {{/\\{\\{/}}*}}"),
        (f"{CWD[:-4]}home/.rc\n".encode(), "\n  like: |\n    {{*}}/home/.rc"),
    ],
)
def test_style(stdout, written):
    expected = f"stdout:{'' if written[0] == chr(10) else ' '}{written}\n"
    assert accept(judged("stdout: old\n", stdout)).file.text == expected


@pytest.mark.parametrize(
    ("text", "outcome", "expected"),
    [
        ("stdout: a\n", (b"b", b"e", 0), "stdout: |-\n  b\nstderr: |-\n  e\nexit_code: 0\n"),
        ("stderr: a\n", (b"o", b"a", 0), "stderr: a\nstdout: |-\n  o\nexit_code: 0\n"),
        ("stdout: a\nstderr: {}\n", (b"a", b"e", 2), "stdout: a\nstderr: {}\nexit_code: 2\n"),
        ("args: []\n", (b"", b"", 0), "args: []\nexit_code: 0\n"),
        ("exit_code: 1\nx.c: y\n", (b"o", b"", 2), "exit_code: 2\nx.c: y\nstdout: |-\n  o\n"),
        (
            "stdout: a\nthen:\n  - stdout: b\n",
            (b"a", b"e", 0),
            "stdout: a\nthen:\n  - stdout: |-\n      a\n    stderr: |-\n      e\n    exit_code: 0\n",
        ),
    ],
)
def test_never_weakens(text, outcome, expected):
    assert accept(judged(text, *outcome)).file.text == expected


def test_readable_escapes():
    config = "readable_escapes: true"
    assert (
        accept(judged("stdout: a\n", b"\x1b[1m\n", config=config)).file.text
        == "stdout: |\n  \\x1b[1m\n"
    )
    assert judged("stdout: '\\x1b'\n", b"\\x1b", config=config).status == "failed"
    assert judged("after: {a: '\\x1b'}\n", files={"a": b"\x1b"}, config=config).status == "failed"


def like(*lines):
    return "stdout:\n  like: |\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("pattern", "output", "expected"),
    [
        ("a{{*}} b{{*}}", "new a1 x b2", "new a{{*}} x b{{*}}"),
        ("a{{*}} b{{*}}", "b2 a1", "b{{*}} a{{*}}"),
        ("A b{{*}} {{...}}", "A 1 2 3 4 5 b1 z", "A 1 2 3 4 5 b{{*}} {{...}}"),
        ("{{...}} total=3 {{...}}", "a b total=4 c", "{{...}} total=4 {{...}}"),
        ("{{...}} total=3", "a b total=4 c", "{{...}} total=4 c"),
        ("{{...}} job{{*}} end", "job1 job2 end more", "{{...}} job{{*}} end more"),
    ],
)
def test_keeps_patterns(pattern, output, expected):
    stdout = "".join(f"{line}\n" for line in output.split()).encode()
    assert accept(judged(like(*pattern.split()), stdout)).file.text == like(*expected.split())


def test_never_leaves_a_pattern_that_matches_everything():
    assert accept(judged(like("{{...}}", "3 passed", "{{...}}"), b"")).file.text == 'stdout: ""\n'


def test_keeps_a_pattern_that_lost_only_its_newline():
    assert accept(judged(like("a{{*}}"), b"a1")).file.text == "stdout:\n  like: |-\n    a{{*}}\n"


def test_one_part_leaves_the_rest():
    result = judged("stdout: a\nexit_code: 1\n", b"b", b"e", 2)
    assert accept(result, Part(("exit_code",))).file.text == "stdout: a\nexit_code: 2\n"
    with pytest.raises(CannotAcceptError, match="no longer differs"):
        accept(result, Part(("stderr",)))


def made(*lines):
    """A line that starts with `?` is an unexpected call."""
    return tuple(
        CallMade(tuple(line.lstrip("?").split()), None if "?" in line else 0) for line in lines
    )


REPLY = "  - run: a 1 # why\n    stdout: |\n      x\n"


@pytest.mark.parametrize(
    ("before", "calls", "after"),
    [
        (f"\n{REPLY}  # b\n  - b\n", made("b", "a 1"), f"\n  # b\n  - b\n{REPLY}"),
        (f"\n{REPLY}  - b\n", made("b"), "\n  # why\n  - b\n"),
        (f"\n{REPLY}", made("?a 0"), f"\n  - a 0\n{REPLY}"),
        ("\n  - a 1\n  - curl x\n", made("?a 0"), "\n  - a 0\n  - curl x\n"),
        ("\n- a 1\n", made("?a 2: x"), '\n- "a 2: x"\n'),
        (" [a 1, b] # c\n", made("b", f"?b {CWD}"), ' [b, {run: {like: "b {{cwd}}"}}] # c\n'),
        (f"\n{REPLY}", made("?a 1 -v"), "\n" + REPLY.replace("a 1", "a 1 -v")),
        (" [{run: a 1, stdin: x}]\n", made("?a 2"), " [{run: a 2, stdin: x}]\n"),
        ("\n  - a\n", (), " []\n"),
        (" []\n", made("?a"), "\n  - a\n"),
    ],
)
def test_calls(before, calls, after):
    accepted = accept(judged(f"stdout: wrong\ncalls:{before}", calls=calls))
    assert accepted.file.text == f"stdout: wrong\ncalls:{after}"
    assert accepted.needs_run


def test_refuses_what_a_case_cannot_hold():
    with pytest.raises(CannotAcceptError, match="16 MiB"):
        accept(judged("stdout: a\n", b"x" * (17 << 20)))
    with pytest.raises(CannotAcceptError, match="backslash"):
        accept(judged("after: {}\n", files={"a\\b": b""}))
