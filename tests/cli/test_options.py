"""Selecting cases, and the formats of reports."""

import json
import os
import random
import re
import subprocess
from xml.etree import ElementTree

import jsonschema
import pytest
from ruamel.yaml import YAML

from casefile_lsp import api
from casefile_lsp.cli.parser import COMMANDS
from tests.editors.tools import require
from tests.support.programs import CASEFILE, ROOT

PASSES = "args: [-c, 'true']\nexit_code: 0\n"
FAILS = "args: [-c, echo new]\nstdout: old\n"
HOSTILE = r"""
    args: [t.sh]
    t.sh: |
      for fd in 1 2; do
        printf '\033]0;x\007\000\377]]><a>\357\277\277\r::error::f\n::error::f\n ##[error]f\n' >&$fd
      done
      exit 1
    stdout: |
      ::warning::context
"""


def names(report):
    return [case["path"].removesuffix(".case.yaml") for case in report["cases"]]


def test_discovery_honours_gitignore(project):
    (project.root / ".git").mkdir()
    project.write(".gitignore", "build/\n*.tmp.case.yaml\n\\\n")
    project.write("sub/.gitignore", "!kept.tmp.case.yaml\n/own.case.yaml\n")
    for name in [
        "a",
        "build/b",
        "x.tmp",
        "sub/kept.tmp",
        "sub/y.tmp",
        "sub/own",
        "sub/d/own",
        "node_modules/n",
        ".#a",
    ]:
        project.case(PASSES, name)
    project.write("z.case.yml", PASSES)
    (project.root / "loop").symlink_to(".")
    assert names(project.report()) == ["a", "z.case.yml", "sub/kept.tmp", "sub/d/own"]
    assert names(project.report(cwd=project.root / "sub")) == ["kept.tmp", "d/own"]
    assert names(project.report("build", "x.tmp.case.yaml", "build/b.case.yaml")) == [
        "build/b",
        "x.tmp",
    ]


@pytest.mark.parametrize(
    "rules",
    [
        "",
        "# only a comment\n",
        "[z-a]\n[[:alpha:]\n!\n",
        "".join(f"**/x{n}*.y*\n" for n in range(3000)),
    ],
    ids=range(4),
)
def test_odd_ignore_rules_and_names(project, rules):
    project.write(".gitignore", rules)
    project.write("casefile.yaml", "command: sh\nignore: ['*.log']")
    project.case("args: [-c, 'touch $(printf \"\\377\").log']\nafter: {}", "\udcff/a")
    done = project.casefile("run")
    assert (done.returncode, done.stderr) == (0, "")


def test_discovery_finds_what_git_does(project):
    git, chance = require("git"), random.Random(3)
    subprocess.run([git, "init", "-q"], cwd=project.root, check=True)
    for folder in ("", "a/", "b/", "a/b/", "a/a/b/", "b/c d/"):
        for name in ("a", "b1", "#"):
            project.case("", folder + name)
    pieces = [
        "a",
        "b",
        "*",
        "**",
        "*.yaml",
        "a*",
        "?[0-9].*",
        "[^a]*",
        "[[:alpha:]]",
        "c d",
        "\\#*",
    ]
    for _ in range(300):
        for folder in ("", "a/"):
            rules = (
                chance.choice(["", "", "!", "!", "/"])
                + "/".join(chance.choices(pieces, k=chance.randint(1, 3)))
                + chance.choice(["", "", "/", " "])
                for _ in range(chance.randint(0, 4))
            )
            project.write(f"{folder}.gitignore", "\n".join(rules))
        command = [
            git,
            "-c",
            "core.excludesFile=",
            "ls-files",
            "-zo",
            "--exclude-standard",
            "*.case.yaml",
        ]
        listed = subprocess.check_output(command, cwd=project.root, text=True).split("\0")[:-1]
        found = sorted(os.path.relpath(path, project.root) for path in api.find(project.root))
        assert found == sorted(listed), [project.read(f"{f}.gitignore") for f in ("", "a/")]


def test_ignore_can_bring_a_file_back_and_cannot_hang(project):
    project.write(
        "casefile.yaml", f"command: sh\nignore: ['build/**', '!build/keep', '{'*a' * 20}*b']"
    )
    case = project.verdict(
        f"args: [-c, 'mkdir build; touch build/x build/keep {'a' * 99}']\nafter: {{}}"
    )
    assert [problem["message"][:10] for problem in case["problems"]] == ["a" * 10, "build/keep"]


def test_a_config_with_the_other_suffix_is_reported(project):
    project.write("sub/casefile.yml", "strict: true")
    project.case(PASSES, "sub/a")
    done = project.casefile("run")
    assert done.returncode == 2 and "Rename it to `casefile.yaml`" in done.stdout


def test_keywords_failed_and_exitfirst(project):
    project.case(f"# Sorts things.\n{PASSES}", "a")
    project.case(FAILS, "b")
    project.case(FAILS, "c-sort")
    assert names(project.report("-k", "SORT")) == ["a", "c-sort"]
    assert project.casefile("run", "-k", "nothing").returncode == 2
    assert names(project.report("-x", "-j1")) == ["a", "b"]
    assert names(project.report("--failed")) == ["b", "c-sort"]
    project.case(PASSES, "b")
    project.casefile("run", "b.case.yaml")
    assert names(project.report("--failed")) == ["c-sort"]


def test_shards_cover_every_case_once(project):
    for name in "abcde":
        project.case(PASSES, name)
    shards = [names(project.report("--shard", f"{n}/3")) for n in (1, 2, 3)]
    assert shards == [["a", "d"], ["b", "e"], ["c"]]
    assert project.casefile("run", "--shard", "6/6").returncode == 0


def test_repeat_reports_a_flaky_case(project):
    project.case("args: [-c, 'cd $CASEFILE_ROOT; mkdir once']\nexit_code: 0")
    done = project.casefile("run", "--repeat", "3")
    assert done.returncode == 1 and "FLAKY a.case.yaml (failed 2 of 3 runs)" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "run -j 0",
        "run --shard 3/2",
        "run --shard 1",
        "run --format x",
        "run notes.txt",
        "nothing",
        "",
        "explain x",
        "run --output a.case.yaml",
        "run --output notes.txt/x",
        "record ../x -- a",
        "record b --file gone",
        "record d/",
        "record b -- ../project",
    ],
)
def test_wrong_usage(project, arguments):
    project.case(PASSES)
    project.write("notes.txt", "x")
    done = project.casefile(*arguments.split())
    assert (done.returncode, project.read()) == (2, PASSES)
    assert done.stderr


def test_json(project):
    project.case(FAILS)
    report = project.report()
    assert report["cases"][0].pop("duration_ms") >= 0
    problem = {
        "code": "stdout-mismatch",
        "severity": "error",
        "message": "stdout: expected `old`, got `new`",
        "line": 2,
        "column": 9,
        "expected": "old",
        "actual": "new\n",
        "diff": "- old\n\\ no newline at the end\n+ new",
    }
    assert report == {
        "cases": [{"path": "a.case.yaml", "status": "failed", "problems": [problem]}],
        "summary": {"passed": 0, "failed": 1, "error": 0, "skipped": 0, "xfailed": 0},
    }


def test_piped_output_stays_short(project):
    for number in range(80):
        project.case("args: [-c, seq 1000]\nstdout: old\n", f"f{number:02}")
        project.case(PASSES, f"p{number}")
    report = project.casefile("run").stdout
    assert report.count("error[") == 5 and "p1" not in report and "\x1b" not in report
    assert "FAIL f54.case.yaml\n… and 25 more" in report
    assert "casefile run f05.case.yaml" in report and len(report) < 5000


def test_junit_is_valid_whatever_was_printed(project):
    project.case(HOSTILE, "a<&\x01")
    project.case("skip: <later>", "b")
    project.case("stdot: x", "c")
    done = project.casefile("run", "--format", "junit", "--output", "out/report.xml")
    assert "1 failed, 1 error, 1 skipped" in done.stdout
    suite = ElementTree.parse(project.root / "out/report.xml").find("testsuite")
    assert [case[0].tag for case in suite] == ["failure", "skipped", "error"]
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == [*"3111"]


def test_output_reaches_no_terminal_raw_and_forges_no_workflow_command(project):
    project.case(HOSTILE.replace("exit 1", "echo ::warning::context; exit 1"), "a,\n::error::f")
    report = project.casefile("run", "--format", "github").stdout
    assert report.replace("\n", "").isprintable() and "##[" not in report
    commands = [line for line in report.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == 2
    assert all(
        c.startswith("::error file=a%2C⏎%3A%3Aerror%3A%3Af.case.yaml,line=") for c in commands
    )
    plain = project.casefile("run", env={"GITHUB_ACTIONS": "true"}).stdout
    assert not re.search(r"(?m)^\s*::|##\[", plain)


def test_the_users_environment_stays_out_of_reports(project):
    project.write("casefile.yaml", "command: no-such-program\ninherit_env: [TOKEN]")
    project.case(FAILS)
    project.case("command: [sh]\nsetup: ['false']\nstdout: x", "b")
    env = {"TOKEN": "hush", "PATH": "/hush:/usr/bin:/bin"}
    for form in ("text", "json", "junit", "github"):
        done = project.casefile("run", "--keep", "--format", form, env=env)
        assert done.returncode == 2 and "hush" not in done.stdout + done.stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_patch_applies(project, newline):
    lines = "".join(f"  {n if n % 9 else 'x'}\n" for n in range(1, 30))
    project.case(
        f"args: [-c, seq 30]\nstdout: |\n{lines}"[:-1].replace("\n", newline).encode(), "a b"
    )
    with open(project.root / "patch", "wb") as patch:
        subprocess.run(
            [CASEFILE, "update", "--diff"], cwd=project.root, env=project.env, stdout=patch
        )
    subprocess.run([require("git"), "apply", "patch"], cwd=project.root, check=True)
    assert project.casefile("run").returncode == 0


def test_record_keeps_modes_and_generalises_what_varies(project):
    project.write("src/gen.sh", '#!/bin/sh\necho "pid $$ in $PWD" >&2; exit 3\n').chmod(0o755)
    assert (
        project.casefile(
            "record", "t/a", "--file", "src", "--", "-c", "src/gen.sh", "--"
        ).returncode
        == 0
    )
    assert project.read("t/a.case.yaml").endswith(
        "like: |\n    pid {{*}} in {{cwd}}\nexit_code: 3\n"
    )
    assert project.casefile("run").returncode == 0


def test_record_says_when_a_run_cannot_be_repeated(project):
    done = project.casefile("record", "a", "--", "-c", "od -An -N8 -tx8 /dev/urandom")
    assert done.returncode == 1 and "second run" in done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(project, command):
    assert f"examples:\n  casefile {command}" in project.casefile(command, "--help").stdout


def test_completion_in_bash(project):
    script = project.casefile("completion", "bash").stdout
    ask = 'COMP_WORDS=(casefile run --wa); COMP_CWORD=2; _shtab_casefile; echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash", "-c", f"{script}\n{ask}"], text=True) == "--watch\n"


def test_a_plain_run_loads_no_heavy_library(project):
    project.case(PASSES)
    log = project.casefile("run", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in log.splitlines()}
    assert "ruamel" in loaded
    assert not loaded & {
        "pygls",
        "lsprotocol",
        "rapidfuzz",
        "re2",
        "watchfiles",
        "asyncio",
    }


def test_schema_takes_the_examples_and_refuses_a_malformed_case(project):

    for option, pattern in (([], "*.case.yaml"), (["--config"], "casefile.yaml")):
        validator = jsonschema.Draft202012Validator(
            json.loads(project.casefile("schema", *option).stdout)
        )
        validator.check_schema(validator.schema)
        for path in (ROOT / "examples").rglob(pattern):
            validator.validate(YAML(typ="safe").load(path))
        assert not validator.is_valid({"then": [{"a.txt": "x"}]})
