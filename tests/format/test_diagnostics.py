"""Each text has exactly the problems listed, on exactly the text between `«` and `»`."""

import pytest

from casefile_lsp.core.loading import CaseFile, ConfigFile
from casefile_lsp.core.repair import fixed
from casefile_lsp.problems import Code

CONFIG = ConfigFile("/nowhere/casefile.yaml", "command: cat\nstrict: true\n")


def case_problems(text):
    return CaseFile("/nowhere/a.case.yaml", text, CONFIG).problems


def assert_problems(marked, expected, problems_of):
    text = marked.replace("«", "").replace("»", "")
    problems = problems_of(text)
    for problem in reversed(problems):
        start, end = problem.span
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert (text, " ".join(problem.code for problem in problems)) == (marked, expected)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("«stdot»: a\nexit_code: «x»\n«/a»: b\n", "misspelt-key wrong-type unsafe-path"),
        ('stdout: «"open»\n«stdot»: a\n', "yaml-syntax misspelt-key"),
        ('a.txt: «"open»\nstdout: x"\n', "yaml-syntax"),
        ("args: «[a, b»\nstdout: x\n", "yaml-syntax"),
        ("stdout: «Error: x»\n", "yaml-syntax"),
        ("stdout: |\n  a\n«b c»\nstderr: x\n", "yaml-syntax"),
        ('stdout: "C:«\\q»"\n', "yaml-syntax"),
        ("args: [«*.ts», b]\n", "yaml-syntax"),
        ("args: [«@file»]\n", "yaml-syntax"),
        ("args: &a [«*a»]\n", "yaml-syntax"),
        ("stdout: «!important x»\n", "invalid-value"),
        ("stdout: «!!binary a?»\n", "invalid-value"),
        ('args: [«"a\\0"»]\n', "invalid-value"),
        ('stdout: «"\\ud800"»\n', "invalid-value"),
        ("«STDOUT»: a\n«argv»: [a]\n«exit code»: 1\n«cmd»: a\n", " ".join(["misspelt-key"] * 4)),
        ("«output»: a\n«strict»: true\n«like»: x\n", " ".join(["misspelt-key"] * 3)),
        ("args: [output]\noutput: a\nMakefile: b\nLICENSE: c\n.env: d\ninput: e\ntest: f\n", ""),
        ("«a\\b»: x\n«C:/x»: x\n«a/»: x\n«~/../x»: x\n«~»: x\n", " ".join(["unsafe-path"] * 5)),
        (f"«{'n' * 256}»: x\n", "unsafe-path"),
        ("~/a.b: x\n./~/a.b: y\na.b: z\n", ""),
        ("a/b/c: x\n«a/b»: y\n", "path-conflict"),
        ("env: {A: 1, «A»: 2, «B=C»: 3}\n", "duplicate-key invalid-value"),
        ("exit_code: «256»\ntimeout: «0»\n", "invalid-value invalid-value"),
        ("«exit_code»:\n", "wrong-type"),
        ("skip: «false»\n", "invalid-value"),
        ("command: «'\"a'»\n", "invalid-value"),
        ("command: «cat | sort»\n", "shell-syntax"),
        ("stdout: {«lkie»: a}\n", "unknown-key"),
        ("stdout: {like: a, «also»: b}\n", "unknown-key"),
        ("stdout:\n  like: |\n    a\n    b «{{/a)(b/}}»\n", "invalid-pattern"),
        ("stdout:\n  like: «|»\n    {{...}}\n", "matches-everything"),
        ("stdout:\n  like: a «{{...}}» b «{{ * }}» {{x}}\n", "literal-wildcard literal-wildcard"),
        ("calls:\n  - «./git a»\n  - «stdout: x»\n", "invalid-value invalid-value"),
        ("calls:\n  - «git commit -m fix: x»\n", "wrong-type"),
        ("calls:\n  - run: «{like: '{{*}} a'}»\n", "invalid-value"),
        ("then:\n  - «a»\n  - «timeout»: 1\n", "wrong-type unknown-key"),
        ("after:\n  a: x\n  «./a»: y\n", "path-conflict"),
        ("args: [«--select=E,F», -k, «1,2»]\n", "comma-splits-argument comma-splits-argument"),
        ("args: [a,b,c]\n", ""),
        ("after:\n«out.txt»: x\nenv: {«A:1»}\n", "wrong-type invalid-value"),
        ("«calls»: []\n", "no-stubs"),
        ("output: a\nstatus: fine\nnode: |\n  b\nstdout: c\n", ""),
        ("stdout: a\n«status»: 1\n«python»: m:f\n", "misspelt-key misspelt-key"),
        (
            "args:\n  - «fix #12»\n  - fix # note\n  - «#1»\n",
            "comment-cuts-value comment-cuts-value",
        ),
        ("stderr: |\n  a\n«Error»: x\n", "unindented-line"),
        ("stdout: |\n  a\nMakefile: |\n  x\nb.txt: y\n", ""),
        ("args: [«src/one.tx», new.txt]\nsrc/one.ts: x\n", "near-fixture"),
        ("args: [a.txt, b.txt]\na.txt: x\n", ""),
        ("«args: []»\rstdout: a\r", "yaml-syntax"),
        ("command:«\xa0»wc\nstdout: a\n", "yaml-syntax"),
        ("stdout: a\n«```»\n", "yaml-syntax"),
        ("stdout: a\n---\n", ""),
        ("%YAML 1.2\n---\nstdout: a\n", ""),
    ],
)
def test_case(text, codes):
    assert_problems(text, codes, case_problems)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("", ""),
        ("«comand»: a\nstrict: «yes»\n", "unknown-key wrong-type"),
        ("command: a\n«python»: m:f\n", "invalid-value"),
        ("python: «main.py»\nstubs: [«bin/x»]\n", "invalid-value invalid-value"),
        ("replace: {«'(?<=a)b'»: c}\n", "invalid-pattern"),
        ("«- a»\n", "wrong-type"),
    ],
)
def test_config(text, codes):
    assert_problems(text, codes, lambda text: ConfigFile("/nowhere/casefile.yaml", text).problems)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("stdot: a\nargs:\n\t- *.ts\ntimeout: 5s\n", 'stdout: a\nargs:\n  - "*.ts"\ntimeout: 5\n'),
        ('{"STDOUT": "a"}', '{"stdout": "a"}'),
        ("stdot: a\nstdout: b\n", None),
        ("a.c: |\n  x\nenv: A=1\na.c: |\n  x\n", "a.c: |\n  x\nenv: {A: 1}\n"),
        ("a.c: x\na.c: y\n", None),
        (
            "stdout:\n  like: {{*}} a\nenv:\n  A: {{root}}/x\n",
            'stdout:\n  like: "{{*}} a"\nenv:\n  A: "{{root}}/x"\n',
        ),
        ("stdout: {like: a {{*}} b}\n", None),
        ("files:\n  a.txt: x\n", None),
        ("ship: a\nfail: b\n", None),
        ("stdio: a\nstding: b\n", "stdin: a\nstding: b\n"),
        ("comment: a\n", None),
        ("when: tomorrow\n", None),
        ("args: [stdot]\nstdot: a\n", None),
        ("args: [--select=E,F]\n", None),
    ],
)
def test_fixes_only_what_has_one_right_answer(text, expected):
    assert fixed(text, case_problems) == (expected or text)


def test_codes_of_run_results_end_in_mismatch():
    codes = list(Code)
    assert all(code.endswith("-mismatch") for code in codes[codes.index(Code.STDOUT_MISMATCH) :])
