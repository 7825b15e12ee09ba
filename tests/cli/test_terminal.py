"""The interactive commands, on a real pseudo-terminal."""

import os
import time

import pexpect
import pytest

from tests.support.programs import CASEFILE

FAILS = "args: [-c, echo took 2 now]\nstdout: |\n  took 1 now\n"


@pytest.fixture
def terminal(project):
    started = []

    def start(*arguments, **env):
        env = project.env | {"TERM": "xterm"} | env
        started.append(
            pexpect.spawn(
                CASEFILE, [*arguments], cwd=project.root, env=env, encoding="utf-8", timeout=60
            )
        )
        return started[-1]

    yield start
    for child in started:
        child.close(force=True)


def ended(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_progress_and_word_colours(project, terminal):
    project.case(FAILS)
    screen = terminal("run").read()
    assert "░ 0/1" in screen and "\x1b[32;7m2\x1b[0m" in screen
    assert "m2" not in terminal("run", NO_COLOR="1").read()


@pytest.mark.parametrize(("leave", "status"), [("q\n", 1), ("\x03", 130), ("\x04", 1)])
def test_review(project, terminal, leave, status):
    project.case("args: [-c, echo $$]\nstdout: old\n", "a")
    for name in "bcd":
        project.case(FAILS, name)
    child = terminal("review", NO_COLOR="1")
    child.expect(r"\+  (\d+)\r\n\[a\]ccept")
    shown = child.match[1]
    for answer in ("what?", "a", "s"):
        child.sendline(answer)
        child.expect_exact("[q]uit?")
    child.send(leave)
    assert ended(child) == status
    assert project.read().endswith(f"stdout: |\n  {shown}\n")
    assert [project.read(f"{name}.case.yaml") for name in "bcd"] == [FAILS] * 3


def test_review_keeps_an_edit_made_meanwhile(project, terminal):
    project.case(FAILS)
    child = terminal("review")
    child.expect_exact("[q]uit?")
    project.case(f"# Mine.\n{FAILS}")
    child.sendline("a")
    child.expect("changed during the run")
    assert (ended(child), project.read()) == (1, f"# Mine.\n{FAILS}")


def test_watch(project, terminal):
    project.write("casefile.yaml", "command: sh ./tool.sh")
    script = (
        'echo "$1" >>"$CASEFILE_ROOT/log"; touch "$CASEFILE_ROOT/t"; rm "$CASEFILE_ROOT/t"; printf '
    )
    project.write("tool.sh", script + "a")
    project.case("args: [a]\nstdout: a", "a")
    project.case("args: [b]\nstdout: b", "b")
    child = terminal("run", "--watch", "-j1", "--output", "report.txt", NO_COLOR="1")

    def settles_with(summary):
        child.expect(f"{summary} in .*Watching")
        time.sleep(1)  # Long enough for a run that should not happen.
        return project.read("log").split()

    assert settles_with("1 passed, 1 failed") == ["a", "b"]
    project.write("watch.log", "1 passed\nWatching for changes. Ctrl-C stops.\n")  # As `tee` would.
    time.sleep(1)
    project.write("tool.sh", script + '"$1"')
    assert settles_with("2 passed") == ["a", "b", "b", "a"], "failures first"
    project.case("args: [c]\nstdout: c", "new/c")
    assert len(settles_with("3 passed")) == 7
    child.sendintr()
    assert ended(child) == 130
    assert not os.listdir(project.temp)
