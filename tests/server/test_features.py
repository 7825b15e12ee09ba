"""Language features. In a text, `‸` marks the cursor."""

import pytest

from tests.support.lsp import Client, ResponseError
from tests.support.programs import Project


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("features"))
    with Client(project.root, encoding="utf-8", env=project.env) as client:

        def show(text, name="a.case.yaml"):
            for document in list(client.documents.values()):
                document.close()
            client.request("casefile/results")  # So that the old diagnostics have gone.
            document = client.open(project.root / name, text.replace("‸", ""))
            return document, text.find("‸")

        yield show


def completed(editor, text, label, name="a.case.yaml"):
    document, cursor = editor(text, name)
    items = {item["label"]: item for item in document.ask("completion", cursor)["items"]}
    return document.edited([items[label]["textEdit"]]) if label in items else None


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("args: []\nstdo‸", "stdout", "args: []\nstdout: |\n  ${1:text}"),
        ("args: []\n‸", "args", None),
        ("std‸ot: x", "stdout", "stdout: x"),
        ("then:\n  - ar‸", "args", "then:\n  - args: [${1:--help}]"),
        ("then:\n- stdo‸", "stdout", "then:\n- stdout: |\n    ${1:text}"),
        ("then:\n  - args: []\n    ‸", "setup", None),
        ("calls:\n  - run: a\n    exi‸", "exit_code", "calls:\n  - run: a\n    exit_code: ${1:1}"),
        ("stdout: {l‸}", "like", "stdout: {like: }"),
        ("after:\n  a:\n    li‸: x", "like", "after:\n  a:\n    like: x"),
        ("args: [-l, s‸\nsrc/a.ts: x\n", "src/a.ts", "args: [-l, src/a.ts\nsrc/a.ts: x\n"),
        ("args: [‸]\nsrc/a.ts: x\n", "src", "args: [src]\nsrc/a.ts: x\n"),
        ("args: [‸]\na,b.c: x\n", "a,b.c", 'args: ["a,b.c"]\na,b.c: x\n'),
        ("args:\n- --in=‸\né.c: x\n", "é.c", "args:\n- --in=é.c\né.c: x\n"),
        ("a.c: x\nafter:\n  ‸", "a.c", "a.c: x\nafter:\n  a.c: "),
        ("stdout:\n  like: |\n    a: {{‸}} b", "{{*}}", "stdout:\n  like: |\n    a: {{*}} b"),
        ('stdout: {like: "x {‸"}', "{{cwd}}", 'stdout: {like: "x {{cwd}}"}'),
        ("stdout: |\n  {{‸", "{{*}}", None),
        ("a.yml: |\n  then:\n    - ‸", "args", None),
        ("# std‸", "stdout", None),
        ("args: [a.‸txt, b]\na.txt: x", "a.txt", "args: [a.txt, b]\na.txt: x"),
        ("a.txt: x\nafter:\n  a‸.t: y", "a.txt", "a.txt: x\nafter:\n  a.txt: y"),
        ("args: ['‸']\nit's.c: x", "it's.c", "args: ['it''s.c']\nit's.c: x"),
        ("args: [--f=‸]\na,b.c: x", "a,b.c", 'args: ["--f=a,b.c"]\na,b.c: x'),
        ("std‸\nargs: []", "args", None),
        ("then:\n  - args: []\n    ‸\n  - stdin: x", "args", None),
        (
            "then:\n  - args: []\n    s‸\n  - stdin: x",
            "stdin",
            "then:\n  - args: []\n    stdin: |\n  ${1:text}\n  - stdin: x",
        ),
        ("stdout:\n  like: {{‸}}", "{{*}}", 'stdout:\n  like: "{{*}}"'),
        ("stdout:\n  like: a ‸", "{{*}}", "stdout:\n  like: a {{*}}"),
        ("stdout: {like: a ‸}", "{{*}}", 'stdout: {like: "a {{*}}"}'),
    ],
)
def test_completion(editor, text, label, expected):
    assert completed(editor, text, label) == expected


def test_the_config_has_features_too(editor):
    assert completed(editor, "strict: ‸", "true", "casefile.yaml") == "strict: true"
    assert completed(editor, "stu‸", "stubs", "casefile.yaml") == "stubs: [${1:curl}]"
    config, cursor = editor("command: cat\nstr‸ct: true\ntimeout: 1\n", "casefile.yaml")
    assert config.marks() == [("unknown-key", "strct")]
    assert "Default: 30" in config.hover("timeout")
    config.act(cursor, "Change to `strict`")
    assert config.marks() == []


def test_hover_on_keys_and_the_lens_line(editor):
    case, _ = editor("# Hi.\nargs: [-c, a b]\ncalls:\n  - run: x\n    stdout: y\n")
    assert "sh -c 'a b'" in case.hover(0) and "`casefile.yaml`" in case.hover(0)
    assert "never pass through a shell" in case.hover("args")
    assert "What the stub prints" in case.hover("stdout")
    assert case.hover("y\n") is None


MENTIONS = """\
args: [-c, 'cat src/a.ts', ./src/a.ts, --in=src/a.ts, src/a.tsx]
setup: [touch src/a.ts]
src/a.ts: |
  one
  twö three
stdout: |
  src/a.ts:2:5: bad
  other/src/a.ts
after: {src/a.ts: {}}
"""


def test_definition_and_references(editor):
    case, _ = editor(MENTIONS)
    assert case.ask("definition", "a.ts', ./")["range"]["start"] == {"line": 2, "character": 0}
    assert case.slice(case.ask("definition", "a.ts:2:5")["range"]) == "three"
    assert case.ask("definition", "a.tsx") is None
    found = case.ask("references", "a.ts: |", context={"includeDeclaration": False})
    assert [place["range"]["start"]["line"] for place in found] == [0, 0, 0, 1, 6, 8]
    assert {case.slice(place["range"]) for place in found} == {"src/a.ts"}


def test_rename_quotes_as_needed(editor):
    case, _ = editor(MENTIONS)
    assert case.ask("prepareRename", "a.ts: |")["placeholder"] == "src/a.ts"
    case.client.apply(case.ask("rename", "a.ts: |", newName="b, c.ts"))
    assert case.text == (
        """args: [-c, "cat 'b, c.ts'", "./b, c.ts", "--in=b, c.ts", src/a.tsx]\n"""
        "setup: [\"touch 'b, c.ts'\"]\n"
        "b, c.ts: |\n  one\n  twö three\n"
        "stdout: |\n  b, c.ts:2:5: bad\n  other/src/a.ts\n"
        'after: {"b, c.ts": {}}\n'
    )


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (
            "args: [a.c, my a.c]\n‸a.c: x\nmy a.c: y\nstdout: 1 my a.c",
            "b.c",
            "args: [b.c, my a.c]\nb.c: x\nmy a.c: y\nstdout: 1 my a.c",
        ),
        (
            "command: npm test\nsetup: [test -f test]\n‸test: x",
            "t.c",
            "command: npm test\nsetup: [test -f t.c]\nt.c: x",
        ),
        ("‸a.c: see a.c\nstdout: see a.c", "b.c", "b.c: see a.c\nstdout: see a.c"),
        ("args: [cat ~/.rc]\n‸~/.rc: x", "~/my rc", "args: [cat ~/'my rc']\n~/my rc: x"),
        ("args: [cat<a.c]\n‸a.c: x", "b c.c", "args: [cat<'b c.c']\nb c.c: x"),
        (
            "‸Makefile: x\nstdout: 'Makefile:1: bad Makefile'",
            "m.mk",
            "m.mk: x\nstdout: 'm.mk:1: bad Makefile'",
        ),
    ],
)
def test_rename_changes_only_what_names_the_file(editor, text, name, expected):
    case, cursor = editor(text)
    case.client.apply(case.ask("rename", cursor, newName=name))
    assert case.text == expected


def test_rename_never_makes_a_key_or_an_unsafe_path(editor):
    case, cursor = editor("args: [a.txt]\n‸a.txt: x\nb.txt: y\n")
    for name in ("../x", "b.txt", "b.txt/c", ""):
        with pytest.raises(ResponseError):
            case.ask("rename", cursor, newName=name)
    case.client.apply(case.ask("rename", cursor, newName="env"))
    assert case.text == "args: [env]\n./env: x\nb.txt: y\n"


def test_symbols_and_folding(editor):
    case, _ = editor("a.c: |\n  x\n\nthen:\n  - args: []\n    calls: [git add]\nb.c: y\n")
    fixture, then, _ = case.ask("documentSymbol")
    assert case.slice(fixture["range"]) == "a.c: |\n  x"
    [step] = then["children"]
    assert (step["name"], step["children"][1]["children"][0]["name"]) == ("step 2", "git add")
    folds = [(fold["startLine"], fold["endLine"]) for fold in case.ask("foldingRange")]
    assert folds == [(0, 1), (3, 5), (4, 5)]


def test_workspace_symbols_and_listing(project, client):
    path = project.case("# Sorts names.\nnames.txt: x\n", "deep/sort")
    project.case("names.txt: x\n", "node_modules/other")
    assert [s["name"] for s in client.request("workspace/symbol", query="NAMES")] == [
        "deep/sort.case.yaml",
        "names.txt",
    ]
    assert client.request("casefile/list", uri=project.root.as_uri()) == {"cases": [path.as_uri()]}


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("‸stdot: x\n", "Change to `stdout`", "stdout: x\n"),
        ("‸stdot: x\n", "Make it a file", "./stdot: x\n"),
        ("args: ‸--help\n", "Make it a list", "args: [--help]\n"),
        ("args:\n  - ‸*.ts # c\n", "quotes", 'args:\n  - "*.ts" # c\n'),
        ("args: [‸--select=E,F]\n", "one argument", 'args: ["--select=E,F"]\n'),
        ("args:\n  - ‸fix #12\n", "quotes", 'args:\n  - "fix #12"\n'),
        ("stdout: |\n    a\n‸Error: x\n", "Indent", "stdout: |\n    a\n    Error: x\n"),
        ("args: [‸a.tx]\na.txt: x\n", "Change to", "args: [a.txt]\na.txt: x\n"),
        ('stdout: ‸"a\\n b\\n" # c\n', "block", "stdout: | # c\n  a\n   b\n"),
        ("args: [‸in.csv]\nstdout: x\n", "Add a fixture", "args: [in.csv]\nin.csv: |\nstdout: x\n"),
    ],
)
def test_actions(editor, text, title, expected):
    case, cursor = editor(text)
    case.act(cursor, title)
    assert case.text == expected


def test_run_actions_are_not_offered_unasked(editor):
    case, _ = editor("stdout: x\n")
    assert "Run this case" in case.actions(0, triggerKind=1)
    assert case.actions(0, triggerKind=2) == {}


def test_a_duplicate_points_at_both(editor):
    case, _ = editor("é.c: x\nstdout: y\né.c: z\n")
    [problem] = case.diagnostics()
    assert problem["range"]["start"]["line"] == 2
    assert problem["relatedInformation"][0]["location"]["range"]["end"] == {
        "line": 0,
        "character": 4,
    }


def test_edits_after_characters_that_python_takes_for_line_ends(editor):
    case, _ = editor("a.txt: |\n  x\fy\u2028z\x85\nstdout: w\n")
    case.replace("stdout", "stdot")
    assert case.marks() == [("misspelt-key", "stdot")]


def test_a_burst_of_keystrokes_is_not_analysed_one_by_one(editor):
    case, _ = editor("".join(f"f{n}.txt: x\n" for n in range(5000)) + "stdout: x\n")
    case.diagnostics()
    before = len(case.client.sent("textDocument/publishDiagnostics"))
    for _ in range(100):
        case.splice(0, 0, "#")
    assert case.diagnostics() == []
    assert len(case.client.sent("textDocument/publishDiagnostics")) - before < 50
