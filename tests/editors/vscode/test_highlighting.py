import re

from playwright.sync_api import expect

from tests.editors.vscode.samples import SAMPLES
from tests.editors.vscode.vsix import EXTENSION
from tests.editors.vscode.window import eventually

NESTED = '''\
# Files after the run, and wildcards.
stdin: |
  took {{*}}
stdout:
  like: |
    took {{*}}
after:
  out.py: |
    import x; y = """open
  out.txt: |
    import x
'''
COLOURS_BY_LINE = """lines => lines
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map(line => [...line.querySelectorAll("span[class^=mtk]")]
        .filter(span => span.textContent.trim())
        .map(span => getComputedStyle(span).color))"""


def colours_by_line(window, name, text):
    window.write({name: text})
    window.open(name)
    count = text.count("\n")
    expect(window.line(text.splitlines()[-1]).last).to_be_visible()

    def when_coloured():
        lines = window.lines.locator(".view-line").evaluate_all(COLOURS_BY_LINE)[:count]
        # The last line but one is a key, which has one colour until its turn comes.
        return len(lines) == count and len(set(lines[-2])) > 1 and lines

    return eventually(when_coloured)


def test_each_fixture_is_coloured_and_none_leaks(window):
    window.page.set_viewport_size({"width": 1300, "height": 1900})
    fixtures = {**SAMPLES, "a.txt": "int x; /* open"}
    text = "".join(f"{name}: |\n  {code}\n" for name, code in fixtures.items())
    lines = colours_by_line(window, "languages.case.yaml", text)
    keys, contents = lines[::2], dict(zip(fixtures, lines[1::2], strict=True))
    assert [name for name, colours in contents.items() if len(set(colours)) == 1] == ["a.txt"]
    assert all(set(key) == set(keys[0]) for key in keys)


def test_files_under_after_and_wildcards_under_like(window):
    _, _, stdin, _, _, like, _, py_key, py, txt_key, txt = colours_by_line(
        window, "nested.case.yaml", NESTED
    )
    assert len(set(stdin)) == len(set(txt)) == 1
    assert len(set(like)) == 2
    assert len(set(py)) > 2
    assert set(txt_key) == set(py_key)


def test_every_language_has_a_sample():
    table = (EXTENSION / "build/languages.mjs").read_text()
    firsts = set(re.findall(r'extensions: \["(\w+)"', table))
    sampled = {name.rpartition(".")[2].lower() for name in SAMPLES}
    assert firsts - sampled == {"toml"}  # VS Code has no TOML grammar of its own.
