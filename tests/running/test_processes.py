"""The program's surroundings, and what is left after it."""

import os
import signal
import subprocess

import pytest

from casefile_lsp.runner.system import Streams
from tests.support.programs import codes, eventually


def printed(project, script, extra="", **options):
    case = project.verdict(f"args: [t.sh]\nt.sh: |\n  {script}\nstdout: '?'\n{extra}", **options)
    return case["problems"][0]["actual"]


def test_inherits_only_what_it_is_told_to(project):
    project.write(
        "casefile.yaml", "command: sh\ninherit_env: ['KEEP_*', 'H*']\nenv: {A: '{{root}}/a', B: b}"
    )
    env = {"KEEP_1": "kept", "SECRET": "x", "PATH": ".:/usr/bin:/bin"}
    lines = printed(project, "env", "env: {B: '{{cwd}}', TZ: null}", env=env).splitlines()
    seen = dict(line.split("=", 1) for line in lines if not line.startswith(("H", "_=", "SHLVL")))
    work = seen.pop("PWD")
    assert seen == {
        "A": f"{project.root}/a",
        "B": work,
        "CASEFILE_ROOT": str(project.root),
        "COLUMNS": "80",
        "KEEP_1": "kept",
        "LC_ALL": "C.UTF-8",
        "PATH": "/usr/bin:/bin",
        "TERM": "dumb",
        "TMPDIR": f"{os.path.dirname(work)}/tmp",
    }
    assert f"HOME={os.path.dirname(work)}/home" in lines


def test_fixtures_have_fixed_times_and_modes(project):
    output = printed(project, "stat -c '%a %Y' d d/a.c", "d/a.c: x", umask=0o077)
    assert output == "755 1577836800\n644 1577836800\n"


def tool(project, path, says):
    project.write(path, f"#!/bin/sh\necho {says}\n").chmod(0o755)


def test_the_projects_own_programs_come_first(project):
    tool(project, ".venv/bin/ls", "venv")
    tool(project, "node_modules/.bin/cat", "node")
    project.write("deep/casefile.yaml", "command: sh")
    path = project.case('args: [-c, ls; cat]\nstdout: "venv\\nnode\\n"', "deep/a")
    assert project.casefile("run", path, cwd="/").returncode == 0


def test_version_managers_give_the_projects_version(project):
    for version in ("3.9.1", "3.12.2", "3.12.10"):
        tool(project, f"home/.pyenv/versions/{version}/bin/snake", version)
    tool(project, "home/.pyenv/shims/snake", "shim")
    tool(project, "home/.asdf/shims/elixir", "$ASDF_DATA_DIR $ASDF_ELIXIR_VERSION")
    tool(project, "home/.cargo/bin/rustup", "$RUSTUP_HOME $RUSTUP_TOOLCHAIN")
    project.write("home/.pyenv/version", "3.9.1\n")
    project.write(".python-version", "3.12\n")
    project.write(".tool-versions", "elixir 1.17 # pinned\n")
    project.write("rust-toolchain.toml", '[toolchain]\nchannel = "1.80"\n')
    home = project.root / "home"
    path = f"{home}/.pyenv/shims:{home}/.asdf/shims:{home}/.cargo/bin:/usr/bin:/bin"
    env = dict.fromkeys(["PYENV_VERSION", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"], "")
    output = printed(project, "snake; elixir; rustup", env=env | {"PATH": path, "HOME": str(home)})
    assert output == f"3.12.10\n{home}/.asdf 1.17\n{home}/.rustup 1.80\n"


def test_a_bare_project_path_in_the_config_is_an_error_unless_it_is_a_fixture(project):
    project.write("dist/main.sh", "echo real")
    project.write("casefile.yaml", "command: sh dist/main.sh")
    case = project.verdict("exit_code: 2")
    assert case["status"] == "error" and "`./dist/main.sh`" in case["problems"][0]["message"]
    assert project.status("dist/main.sh: printf own\nstdout: own") == "passed"


def test_a_server_from_setup_lives_for_the_case(project):
    text = "setup: ['sleep 300 & echo $! >pid']\nargs: [-c, 'kill -0 $(cat pid)']\nexit_code: 0"
    assert project.status(text) == "passed"
    project.assert_nothing_left()


def test_large_stdin_that_is_read_or_ignored(project):
    stdin = f"stdin: {'x' * 1_000_000}\n"
    assert project.status(f'{stdin}args: [-c, wc -c]\nstdout: "1000000\\n"') == "passed"
    assert project.status(f"{stdin}args: [-c, 'true']\nexit_code: 0") == "passed"


def test_a_hang_is_no_expected_failure(project):
    case = project.verdict("xfail: later\ntimeout: 0.2\nargs: [-c, sleep 9]\nstdout: x")
    assert (case["status"], codes(case)) == ("failed", ["timeout-mismatch"])


@pytest.mark.parametrize(
    "script",
    [
        "touch ~/x",
        "mkdir $TMPDIR/x",
        "touch ../x",
        "chmod 777 ~",
        "chmod 777 ..",
        "touch -t 200001010000 ~",
        "rmdir ~; ln -s tmp ~",
    ],
)
def test_no_case_sees_a_trace_of_the_one_before(project, script):
    project.case(f"args: [-c, '{script}']\nexit_code: 0", "a")
    look = 'cd ..; find . -mtime -1 -printf "%p %y %m," | tr , "\\n" | sort'
    seen = ". d 700\\n./home d 700\\n./tmp d 700\\n./work d 755\\n"
    project.case(f"args: [-c, '{look}']\nstdout: \"{seen}\"", "b")
    assert project.report("-j1")["summary"]["passed"] == 2
    project.assert_nothing_left()


def test_the_callers_locale_changes_nothing(project):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert project.status("args: [-c, cat é.c]\né.c: ü\nstdout: ü", env=env) == "passed"


def test_output_is_whole_however_late_we_read_it():
    streams = Streams(b"")
    os.write(streams.child_ends[1], b"written before the exit")
    streams.drain(-1)
    assert streams.take_output() == (b"written before the exit", b"")
    streams.close()


def test_cases_run_at_once(project):
    for me, other in ("ab", "ba"):
        wait = f"touch $CASEFILE_ROOT/{me}; until [ -e $CASEFILE_ROOT/{other} ]; do sleep .01; done"
        project.case(f"args: [-c, '{wait}']\nexit_code: 0", me)
    assert project.report("-j2")["summary"]["passed"] == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("command", ["run", "update"])
def test_a_signal_leaves_nothing(project, command, number):
    for name in "abc":
        project.case("args: [-c, \"trap '' TERM; sleep 300 & sleep 300\"]\nstdout: x", name)
    process = project.start(command)
    eventually(lambda: len(project.processes()) > 1)
    process.send_signal(number)
    process.send_signal(number)
    assert process.wait(30) == 130
    project.assert_nothing_left()


def test_keep_prints_a_command_that_repeats_the_run(project):
    project.write("casefile.yaml", "command: sh\ninherit_env: [TOKEN]")
    script = 'echo x >>n; cat n -; vcs a; test -n "$TOKEN"'
    project.case(
        f"setup: [echo s >n]\nargs: [-c, '{script}']\nstdin: i\ncalls: [{{run: vcs a, stdout: r}}]\nstdout: ''"
    )
    env = {"TOKEN": "hush-hush"}
    report = project.casefile("run", "--keep", env=env).stdout
    command = report.partition("To reproduce: ")[2].splitlines()[0]
    again = subprocess.run(command, shell=True, capture_output=True, env=project.env | env)
    assert (again.stdout, again.returncode) == (b"s\nx\nir", 0)
    assert "hush" not in report + next(project.temp.glob("*/reproduce.sh")).read_text()
