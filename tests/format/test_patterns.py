"""The matcher against a plain model of it, and the rules of comparison."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile_lsp.compare.contents import Reading, difference, mended
from casefile_lsp.compare.diff import diff_lines
from casefile_lsp.compare.presentation import render
from casefile_lsp.model import CallMade, Like
from casefile_lsp.patterns import matches_everything
from tests.support.pretend import judged

READING = Reading(b"/w/c")
MODEL = {
    "a": "a",
    "b": "b",
    ".": r"\.",
    "{{*}}": "[^\n]*",
    "{{cwd}}": "/w/c",
    "{{/a|bb/}}": "(?:a|bb)",
}
pattern_lines = st.lists(st.sampled_from(list(MODEL)), max_size=4) | st.none()
output_lines = st.lists(st.sampled_from(["a", "b", ".", "/w/c"]), max_size=4).map("".join)


def model(lines, ends_line):
    regexes = [
        "(?:[^\n]*\n)*" if line is None else "".join(MODEL[part] for part in line) + "\n"
        for line in lines
    ]
    if lines and lines[-1] is None:
        regexes[-1] = "(?s:.*)"
    elif lines and not ends_line:
        regexes[-1] = regexes[-1][:-1]
    return "".join(regexes)


@settings(max_examples=max(1500, settings().max_examples))
@given(
    st.lists(pattern_lines, max_size=5),
    st.lists(output_lines, max_size=6),
    st.booleans(),
    st.booleans(),
)
def test_matches_as_the_model_does(lines, output, pattern_ends, output_ends):
    pattern_ends = pattern_ends or lines[-1:] == [[]]
    source = "".join(("{{...}}" if line is None else "".join(line)) + "\n" for line in lines)
    like = Like(source[: None if pattern_ends else -1].encode())
    actual = "".join(f"{line}\n" for line in output)[: None if output_ends else -1]
    diff = difference(like, actual.encode(), READING)
    assert (diff is None) == bool(re.fullmatch(model(lines, pattern_ends), actual))
    if diff:
        assert diff.hunks
        new = mended(like, diff, diff.hunks, READING)
        assert isinstance(new, bytes) or not matches_everything(new.pattern.splitlines(True))
        assert difference(mended(like, diff, diff.hunks, READING), actual.encode(), READING) is None


@given(
    st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n"])), st.lists(st.sampled_from([b"a\n", b"b\n"]))
)
def test_hunks_turn_expected_into_actual(expected, actual):
    diff = diff_lines(expected, actual)
    assert mended(b"", diff, diff.hunks, READING) == b"".join(actual)


@pytest.mark.parametrize("step", [1, 100])
def test_a_long_pattern_shows_only_the_line_that_differs(step):
    count = 1000 // (1 + (step > 1))
    output = [b"line %d took %dms\n" % (n, n % 7) for n in range(count * step)]
    gap = b"{{...}}\n" * (step > 1)
    pattern = [b"line %d took {{*}}ms\n%b" % (n * step, gap) for n in range(count)]
    assert difference(Like(b"".join(pattern)), b"".join(output), READING) is None
    output[300 * step] = b"line %d took s\n" % (300 * step)
    diff = difference(Like(b"".join(pattern)), b"".join(output), READING)
    assert [(len(h.expected), h.actual) for h in diff.hunks] == [
        (1, range(300 * step, 300 * step + 1))
    ]


def test_a_long_repetitive_diff_stays_small():
    expected = [b"%d\n" % (n % 3) for n in range(100_000)]
    actual = [b"x\n" if n % 5000 == 7 else line for n, line in enumerate(expected)]
    assert sum(len(hunk.actual) for hunk in diff_lines(expected, actual).hunks) == 20


@pytest.mark.parametrize(
    ("text", "stdout", "stderr", "status", "passes"),
    [
        ("stdout: a", b"a", b"e", 0, True),
        ("stdout: a", b"a", b"", 1, False),
        ("stdout: a", b"a\n", b"", 0, False),
        ("stdout: ''", b"\n", b"", 0, False),
        ("stderr: a", b"o", b"a\n", 1, True),
        ("stderr: a", b"", b"a\n\n", 1, False),
        ("stderr: a", b"", b"a", 0, False),
        ("stderr: {like: a}", b"", b"a\n", 0, False),
        ("stderr: {like: '{{*}}'}", b"", b"", 1, True),
        ("stderr: {like: 'a{{*}}'}", b"", b"", 1, False),
        ("stderr: {like: '{{*}}'}", b"", b"a\nb", 1, False),
        ('stdout: {like: "{{...}}\\n{{/x*/}}"}', b"abc", b"", 0, False),
        ("stdout: {like: ''}", b"a", b"", 0, False),
        ('stdout: {like: "{{*}}\\n"}', b"", b"", 0, False),
        ("stdout: {like: 'a{{*}}a'}", b"a", b"", 0, False),
        ("stdout: {like: '{{/a/}}'}", b"ab", b"", 0, False),
        ("stdout: {like: '.{{/a|b/}}'}", b"xa", b"", 0, False),
        ("{stdout: a, stderr: b}", b"a", b"b", 9, True),
        ("{stdout: {}, stderr: b}", b"a", b"b", 0, False),
        ("{stdout: a, stderr: {}}", b"a", b"b", 9, False),
        ("{stderr: b, exit_code: 0}", b"a", b"b", 0, True),
        ("exit_code: 0", b"a", b"b", 1, False),
        ("args: []", b"", b"", 0, False),
        ("{xfail: later}", b"", b"", 0, False),
    ],
)
def test_rules(text, stdout, stderr, status, passes):
    assert judged(text, stdout, stderr, status).status == ("passed" if passes else "failed")


@pytest.mark.parametrize(
    ("outcome", "files", "code"),
    [
        ((b"o", b"e", 0), {}, "stdout-mismatch"),
        ((b"", b"e", 1), {}, "exit-code-mismatch"),
        ((b"", b"e", 0), {"a": b""}, "after-mismatch"),
    ],
)
def test_strict(outcome, files, code):
    result = judged("stderr: e", *outcome, files=files, config="strict: true")
    assert [mismatch.code for mismatch in result.mismatches] == [code]


@pytest.mark.parametrize(
    ("run", "words", "passes"),
    [
        ("a 'b c'", ["a", "b c"], True),
        ("a 'b c'", ["a", "b", "c"], False),
        ("a b", ["a", "b", ""], False),
        ("{like: \"a -H 'E: {{*}}' x?\"}", ["a", "-H", "E: 1", "x?"], True),
        ("{like: 'a {{*}} b'}", ["a", "x b"], False),
        ("{like: 'a {{*}}'}", ["a", "x", "y\nz"], True),
    ],
)
def test_calls_are_compared_word_by_word(run, words, passes):
    result = judged(f"calls:\n  - run: {run}\n", calls=(CallMade(tuple(words), 0),))
    assert result.status == ("passed" if passes else "failed")


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("a b\n", "a\tb\n", "- a·b\n+ a→b"),
        ("a\n", "a\r\n", "- a\n+ a␍"),
        ("a\n", "a\u200b\n", "- a\n+ a<U+200B>"),
        ("é\n", "e\u0301\n", "- <U+00E9>\n+ e<U+0301>"),
        ("cat\n", "cаt\n", "- cat\n+ c<U+0430>t"),
        ("a\n", "a", "- a\n+ a\n\\ no newline at the end"),
        ("x" * 900 + "a\n", "x" * 900 + "b\n", f"- …{'x' * 133}a\n+ …{'x' * 133}b"),
    ],
)
def test_invisible_differences_are_shown(expected, actual, shown):
    assert render(difference(expected.encode(), actual.encode(), READING)) == shown
