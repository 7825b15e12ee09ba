"""Limits and faults: a clear answer within 1 GiB, and no text lost."""

import os
import resource
import subprocess
import time

import pytest

from tests.support.programs import CASEFILE, codes

BOMB = "a.0: &a0 [x, x]\n" + "".join(f"a.{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
BAD_FILES = {
    "deep flow": ("args: " + "[" * 1_000_000, "too-large"),
    "deep block": ("args:\n" + "- " * 100_000 + "x", "too-large"),
    "deep by alias": (
        "a.0: &a0 x\n" + "".join(f"a.{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99)),
        "too-large",
    ),
    "alias bomb": (BOMB, "too-large"),
    "text bomb": (
        f"a.0: &a {'x' * 100_000}\n" + "".join(f"a.{n}: *a\n" for n in range(1, 999)),
        "too-large",
    ),
    "cycle": ("then: &a\n  - then: *a\n", "yaml-syntax"),
    "huge": ("a.txt: " + "x" * (17 << 20), "too-large"),
    "many values": ("args: [" + "a, " * 4_000_000 + "]", "too-large"),
    "many errors": ("stdot: x\n" * 90_000, "duplicate-key"),
    "many bare words": ("".join(f"stdou{n}: x\n" for n in range(90_000)), "misspelt-key"),
    "long name": ("? " + "n" * 100_000 + "\n: x", "unsafe-path"),
    "long command": ("command: a '" + "b" * 8_000_000, "invalid-value"),
    "regex bomb": ("stdout: {like: '{{/((a{999}){999}){999}/}}'}", "invalid-pattern"),
    "many regexes": (
        "stdout:\n  like: |\n" + "".join(f"    {{{{/\\pL{{50}}{n}/}}}}\n" for n in range(9999)),
        "too-large",
    ),
    "bad escape": ('stdout: "\\UFFFFFFFF"', "yaml-syntax"),
    "bad tag": ("stdout: !<%ff> x", "yaml-syntax"),
}
BAD_RUNS = {
    "endless output": ("args: [-c, 'yes']\nstdout: x", "limit-mismatch"),
    "endless from a child": ("args: [-c, 'yes & yes >&2']\nstdout: x", "limit-mismatch"),
    "many lines": ("args: [-c, 'yes ab | head -c 60000000']\nstdout: x", "stdout-mismatch"),
    "one long line": ("args: [-c, 'head -c 60000000 /dev/zero']\nstdout: x", "stdout-mismatch"),
    "slow regex": (
        "args: [-c, 'printf %09999dx 0']\nstdout: {like: '{{/(0+)+$/}}'}",
        "stdout-mismatch",
    ),
    "many stars": (
        f"args: [-c, 'printf %099999d 0']\nstdout: {{like: '{'{{*}}0' * 99}1{{{{*}}}}'}}",
        "stdout-mismatch",
    ),
    "many gaps": (
        "args: [-c, 'yes | head -99999']\nstdout:\n  like: |\n"
        + "    {{...}}\n    y\n" * 99
        + "    n\n",
        "stdout-mismatch",
    ),
    "long argument": (f"args: [{'x' * 3_000_000}]\nstdout: x", "start-mismatch"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("name", [*BAD_FILES, *BAD_RUNS])
def test_through_the_cli(project, name):
    text, code = (BAD_FILES | BAD_RUNS)[name]
    case = project.verdict(text.encode(), preexec_fn=cap_memory)
    assert code in codes(case) and len(case["problems"]) <= 101
    assert all(len(problem["message"]) < 5000 for problem in case["problems"])
    if name in BAD_FILES:
        assert (project.casefile("update").returncode, project.read()) == (2, text)
    project.assert_nothing_left()


@pytest.mark.parametrize("name", [*BAD_FILES, *BAD_RUNS])
def test_through_the_server(project, client, name):
    text, code = (BAD_FILES | BAD_RUNS)[name]
    resource.prlimit(client.process.pid, resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    case = client.open(project.root / "a.case.yaml", text)
    case.run()
    assert code in [problem["code"] for problem in case.diagnostics()]
    assert len(case.diagnostics()) <= 101
    assert len(case.hover(len(text) - 1) or "") < 200_000
    assert "Run this case" in case.actions(len(text))


def test_files_that_need_only_exist_are_not_held_in_memory(project):
    names = [f"f{number}" for number in range(18)]
    after = ", ".join(f"{name}: {{}}" for name in names)
    text = f"args: [-c, truncate -s 60M {' '.join(names)}]\nafter: {{{after}}}"
    assert project.status(text, preexec_fn=cap_memory) == "passed"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf8_says_so(project, encoding):
    [problem] = project.verdict("args: []\nstdout: é\n".encode(encoding))["problems"]
    assert problem["code"] == "not-utf8" and "UTF-8" in problem["message"]


def test_a_pipe_or_a_dangling_link_with_a_cases_name(project):
    os.mkfifo(project.root / "a.case.yaml")
    (project.root / "b.case.yaml").symlink_to("nowhere")
    assert [codes(case) for case in project.report()["cases"]] == [["unreadable-file"]] * 2


FAILS = "args: [-c, seq 20000]\nstdout: old\n"


def test_update_keeps_the_mode_and_a_symlink(project):
    real = project.write("store/real", FAILS)
    real.chmod(0o750)
    (project.root / "a.case.yaml").symlink_to(real)
    assert project.casefile("update").returncode == 0
    assert (project.root / "a.case.yaml").is_symlink() and real.stat().st_mode & 0o777 == 0o750
    assert real.read_text().endswith("  20000\n")


def test_update_leaves_a_read_only_file(project):
    project.case(FAILS).chmod(0o444)
    done = project.casefile("update")
    assert (done.returncode, project.read()) == (1, FAILS) and "read-only" in done.stdout


def test_update_when_the_disk_takes_no_more(project):
    project.case(FAILS)
    done = project.casefile(
        "update", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert (done.returncode, project.read()) == (1, FAILS) and "cannot write" in done.stdout
    assert sorted(os.listdir(project.root)) == ["a.case.yaml", "casefile.yaml"]


def test_update_keeps_an_edit_made_during_the_run(project):
    text = "args: [-c, 'echo \"# Mine.\" >>$CASEFILE_ROOT/a.case.yaml']\nstdout: old\n"
    project.case(text)
    assert (project.casefile("update").returncode, project.read()) == (1, f"{text}# Mine.\n")


def test_update_killed_at_any_moment_leaves_old_or_new(project):
    new = project.updated(FAILS)
    for delay in range(8):
        paths = [project.case(FAILS, name) for name in "abcdef"]
        process = project.start("update")
        while all(path.stat().st_size == len(FAILS) for path in paths) and process.poll() is None:
            time.sleep(0.001)
        time.sleep(delay / 1000)
        process.kill()
        process.wait()
        assert {path.read_text() for path in paths} <= {FAILS, new}


def test_a_closed_pipe_gives_no_traceback(project):
    project.case(FAILS)
    done = subprocess.run(
        f"'{CASEFILE}' run | true",
        shell=True,
        cwd=project.root,
        env=project.env,
        capture_output=True,
    )
    assert done.stderr == b""
