"""`after` and `calls`, with real programs."""

import pytest

from tests.support.programs import codes


def shell(script, rest):
    return f'args: [-c, "{script}"]\n{rest}\n'


@pytest.mark.parametrize(
    ("script", "after", "says"),
    [
        ("mkfifo p", "{p: x}", "a pipe, socket or device"),
        ("mkfifo p", "{}", "a pipe, socket or device"),
        ("ln -s /dev/zero z", "{z: x}", "a symbolic link"),
        ("ln -s a b; ln -s b a", "{a: x, b: {}}", "a symbolic link"),
        ("ln -s /etc e", "{e: {}, e/passwd: null}", "since `e` is a symbolic link"),
        ("truncate -s 100G big", "{big: x}", "more than 64 MiB"),
        ("truncate -s 100G big", "{}", "more than 64 MiB"),
        ("mkdir d", "{d: null}", "should not exist"),
        ("mkdir d", "{d: ''}", "a folder"),
        ("true", "{a: {}}", "does not exist"),
        ("touch -r k.c r; printf j >k.c; touch -r r k.c; rm r", "{}", "was changed"),
        ("rm k.c; mkdir k.c", "{}", "was changed"),
        ("cd ..; rm -r work", "{}", "was deleted"),
        ("echo x >~/.rc", "{~/.rc: y}", "expected `y`"),
        (
            "mkdir -p __pycache__; echo x >__pycache__/a",
            "{__pycache__/a: null}",
            "should not exist",
        ),
        ("mkdir ./~; echo x >./~/a", "{}", "./~/a: was created"),
    ],
)
def test_mismatches(project, script, after, says):
    case = project.verdict(shell(script, f"k.c: k\nafter: {after}"))
    assert codes(case) == ["after-mismatch"]
    assert says in case["problems"][0]["message"]
    project.assert_nothing_left()


def test_what_is_not_a_change(project):
    project.write("casefile.yaml", "command: sh\nignore: ['*.log', '!keep.log', build/]")
    script = (
        "touch k.c a.log ~/x keep.log; mkdir -p empty build x/__pycache__; touch build/a build/b"
    )
    after = "after: {keep.log: '', build/a: '', k.c: k}"
    assert project.status(shell(script, f"k.c: k\nsetup: [touch made]\n{after}")) == "passed"
    assert project.status(shell("touch keep.log", "after: {}")) == "failed"


def test_each_step_answers_for_its_own_changes(project):
    then = "then:\n  - {args: [-c, 'true'], after: {}}\n  - {args: [-c, rm a], after: {}}"
    [problem] = project.verdict(shell("touch a", f"after: {{a: ''}}\n{then}"))["problems"]
    assert (problem["line"], problem["message"][:22]) == (5, "step 3: a: was deleted")


def test_clean_up_follows_no_link_and_manages_any_tree(project):
    precious = project.write("outside/precious", "x")
    precious.parent.chmod(0o500)
    script = (
        f"ln -s {precious.parent} link; rm -r ~; ln -s {precious.parent} ~; mkdir -p a/b; chmod 0 a; "
        "for i in $(seq 12); do p=$(printf 'd/%.0s' $(seq 100)); mkdir -p $p; cd $p; done"
    )
    assert project.status(shell(script, "exit_code: 0")) == "passed"
    assert precious.exists() and precious.parent.stat().st_mode & 0o777 == 0o500
    project.assert_nothing_left()


def test_concurrent_calls_are_all_recorded(project):
    replies = "".join(f'  - {{run: tick, stdout: "{n}\\n"}}\n' for n in range(30))
    script = "(for i in $(seq 30); do tick & done; wait) | sort -n | uniq | wc -l"
    assert project.status(shell(script, f'stdout: "30\\n"\ncalls:\n{replies}')) == "passed"


def test_an_unexpected_call_exits_127_and_later_ones_keep_their_replies(project):
    calls = "calls:\n  - run: {like: 'vcs b {{/[0-9]+/}}'}\n    stdout: r"
    case = project.verdict(shell("vcs a; echo $?; vcs b 12", f'stdout: "127\\nr"\n{calls}'))
    assert codes(case) == ["calls-mismatch"]
    assert case["problems"][0]["diff"].startswith("+ vcs a\n  vcs b")


def test_a_stub_reads_stdin_only_if_asked_and_setup_has_no_stubs(project):
    rest = "setup: [touch real]\nstdin: kept\nstdout: keptreal\ncalls: [touch x]"
    assert project.status(shell("touch x; cat; printf %s *", rest)) == "passed"


def test_a_damaged_record_of_calls_is_an_error(project):
    assert project.status(shell("touch ../stubs-0/record/0; vcs; true", "calls: [vcs]")) == "error"


def test_the_program_under_test_is_never_the_stub(project):
    assert (
        project.status(shell("sh inner; printf real", "calls: [sh inner]\nstdout: real"))
        == "passed"
    )


def test_update_follows_calls_to_the_end_without_reaching_a_real_program(project):
    witness = project.root / "reached"
    project.write(".venv/bin/upload", f"#!/bin/sh\ntouch {witness}").chmod(0o755)
    script = "set -e; vcs fetch; vcs pull; upload $(vcs head); echo done"
    rest = "calls:\n  - run: vcs head\n    stdout: abc\n  - upload old\nstdout: old"
    assert project.updated(shell(script, rest)) == shell(
        script,
        "calls:\n  - vcs fetch\n  - vcs pull\n  - run: vcs head\n    stdout: abc\n  - upload abc\n"
        "stdout: |\n  done",
    )
    assert not witness.exists()


def test_update_gives_up_on_calls_that_never_settle(project):
    text = shell("vcs $$", "calls: [vcs 1]")
    project.case(text)
    done = project.casefile("update")
    assert (done.returncode, project.read()) == (1, text)
    assert "still differ" in done.stdout


def test_a_stubbed_name_changes_neither_the_programs_interpreter_nor_its_own_name(project):
    project.write("tool", "#!/usr/bin/env sh\nsh inner; printf ran").chmod(0o755)
    project.write("casefile.yaml", "command: ./tool\nstubs: [cat, gone]")
    assert project.status("calls: [sh inner]\nstdout: ran") == "passed"
    assert project.status("command: cat x\nstderr: 'cat: x: No such file or directory'") == "passed"
    assert project.status("command: gone\nexit_code: 127") == "error"


def test_a_late_call_from_the_background_is_noticed(project):
    script = "(until [ -e go ]; do sleep .01; done; vcs push; touch done) &"
    then = "then: [{args: [-c, 'touch go; until [ -e done ]; do sleep .01; done']}]"
    assert codes(project.verdict(shell(f"vcs a; {script}", f"calls: [vcs a]\n{then}"))) == [
        "calls-mismatch"
    ]


def test_a_chatty_background_process_is_not_blocked(project):
    setup = "setup: ['(until [ -e go ]; do sleep .01; done; seq 200000; touch done) &']"
    script = "touch go; until [ -e done ]; do sleep .01; done"
    assert project.status(shell(script, f"{setup}\nstdout: ''")) == "passed"


def test_a_script_that_is_not_built_is_no_expected_failure(project):
    project.write("casefile.yaml", "command: sh ./dist/main.sh")
    assert codes(project.verdict("exit_code: 2")) == ["start-mismatch"]


def test_cwd_holds_although_replace_changes_it_and_git_finds_nothing_above(project):
    (project.temp / ".git").mkdir()
    project.write("casefile.yaml", "command: sh\nreplace: {'[0-9]+': N}")
    assert project.status(shell("pwd -P", 'stdout: {like: "{{cwd}}\\n"}')) == "passed"
    assert (
        project.status(shell("test -d $GIT_CEILING_DIRECTORIES/.git", "exit_code: 0")) == "passed"
    )
