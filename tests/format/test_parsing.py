"""Values, and where they stand in the text."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile_lsp.spec import render
from casefile_lsp.spec.case_reader import parse_case
from casefile_lsp.spec.source_map import SourceMap
from casefile_lsp.words import command_line, split_words
from tests.format.layouts import PIECES, cases, texts
from tests.support.pretend import loaded


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("010", "010"),
        ("a\tb", "a\tb"),
        ("|\n  a\x85b\u2028c\x7f\ufeff", "a\x85b\u2028c\x7f\ufeff\n"),
        ("|\n  a\rb", "a\rb\n"),
        ('"\x1b\\U0010FFFD\U0010fffc"', "\x1b\U0010fffd\U0010fffc"),
        ('"\\ud83d\\udc0d"', "🐍"),
        ("|\n  \ta", "\ta\n"),
        (">\n  a\n  b\n\n   c", "a b\n\n c\n"),
    ],
)
def test_values(source, value):
    assert parse_case(f"stdout: {source}").case.steps[0].stdout == value.encode()


@pytest.mark.parametrize(
    "source",
    [
        "one\n  \n  twö 🐍\n\n  three",
        "'one\n\n  twö 🐍\n\n  three'",
        '"one\\ntwö\n  🐍\\n\\\n  three"',
        '"one\\  \n  twö 🐍   \n  three"',
        "&a !!str | # twö 🐍\n\n    one\n    twö 🐍\n\n",
        ">-\n  one\n\n  twö\n  🐍\n\n  three",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_source_map(source, newline):
    text = f"\ufeffé.txt: x\nstdout: {source}\nstderr: y".replace("\n", newline)
    node = parse_case(text).document.find(("stdout",))
    start = node.value.index("twö 🐍")
    span = SourceMap(text, node).source_span(start, start + 5)
    assert span == (text.rindex("twö"), text.rindex("🐍") + 1)
    assert SourceMap(text, node).value_offset(span.start + 2) == start + 2


@pytest.mark.parametrize("word", [":main", "::1", ":/fix", "?x", "-?", "a:b?c", "a ? b"])
def test_punctuation_in_a_flow_list(word):
    assert parse_case(f"args: [{word}, a, {word}]").case.steps[0].args == (word, "a", word)


@given(texts, st.booleans())
def test_a_written_word_reads_back(word, flow):
    written = render.word(word, flow=flow)
    text = f"{{stdout: {written}}}" if flow else f"stdout: {written}"
    assert parse_case(text).case.steps[0].stdout == word.encode()


@given(texts)
def test_words_split_as_in_a_shell(line):
    try:
        expected = tuple(shlex.split(line))
    except ValueError:
        expected = None
    assert split_words(line) == expected
    assert split_words(command_line((line, "", line))) == (line, "", line)


@given(cases())
def test_files_as_people_save_them_mean_the_same(text):
    clean = text.removeprefix("\ufeff").replace("\r\n", "\n")
    assert parse_case(text).case == parse_case(clean + "\n" * (not clean.endswith("\n"))).case


@settings(max_examples=max(500, settings().max_examples))
@given(cases(), st.data())
def test_any_damage_gives_located_problems(text, data):
    at = data.draw(st.integers(0, len(text)))
    text = (
        text[:at] + data.draw(st.sampled_from(PIECES)) + text[at + data.draw(st.integers(0, 9)) :]
    )
    for problem in loaded(text).problems:
        assert 0 <= problem.span.start <= problem.span.end <= len(text)
        assert problem.message.isprintable()
