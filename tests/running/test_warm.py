"""Warm executors give the verdicts of real processes."""

import json
import sys

import pytest

from tests.editors.tools import require
from tests.support.programs import codes

PROGRAM = """\
import atexit, os, random, signal, subprocess, sys, threading, time
{on_import}
seen = []

def main():
    seen.append(1)
    return eval(sys.argv[1])
"""
EXPRESSIONS = [
    "print(len(seen), sys.argv[1:2] != [], os.listdir(), sys.stdin.read())",
    "3",
    "sys.exit('message')",
    "sys.exit(256 + 4)",
    "os._exit(5)",
    "atexit.register(print, 'bye') and None",
    "threading.Timer(0.05, print, ['late']).start()",
    "subprocess.call('cat; cat in.txt; echo $TZ >&2; exit 6', shell=True)",
    "print(sorted(os.listdir('/dev/fd')), oct(os.umask(0)), os.getpgrp() == os.getpid())",
    "print(signal.getsignal(signal.SIGCHLD), signal.set_wakeup_fd(-1))",
    "print(os.path.dirname(os.getcwd()) == os.path.dirname(os.path.expanduser('~')))",
    "os.kill(os.getpid(), signal.SIGSEGV)",
    "seen.append(open('kept.txt', 'w')) or seen[1].write('unflushed') and None",
    "seen.append(type('A', (), {'__del__': lambda _, write=os.write: write(1, b'freed')})())",
    "__import__('ctypes').CDLL(None).printf(b'from C') and None",
    "seen.append(__import__('sqlite3').connect('d')) or seen[1].executescript('pragma journal_mode=wal; create table t(a)') and None",
    "sys.stdout.close()",
    "sys.exit(-2)",
    "print(__import__('pickle').loads(__import__('pickle').dumps(sys.argv))[1][:5])",
    "open('out.txt', 'w').write('unflushed') and None",
]
IMPORTS = {
    "plain": "",
    "prints": "print('buffered'); os.write(2, b'direct\\n'); os.environ['TZ'] = 'set'",
    "keeps its paths": "CWD, HOME = os.getcwd(), os.path.expanduser('~')\n"
    "atexit.register(lambda: print(CWD == os.getcwd(), os.listdir(HOME), open(HOME + '/x', 'w').write('')))",
    "keeps a finalizer": "KEPT = type('A', (), {'__del__': lambda _, write=os.write: write(2, b'freed')})()",
    "reads a fixture": "print(os.path.exists('in.txt'))",
    "reads its arguments": "print(len(sys.argv), '3' in sys.argv)",
    "copies its arguments": "print(sys.argv.copy()[1:] == [])",
    "keeps a descriptor": "atexit.register(os.write, os.dup(2), b'kept')",
    "keeps its id": "PID = os.getpid(); atexit.register(lambda: print(PID == os.getpid()))",
    "looks for a fixture": "print(os.access('in.txt', os.R_OK))",
    "reads stdin": "print(sys.stdin.read())",
    "makes a folder": "os.mkdir(os.path.expanduser('~/c')); atexit.register(os.rmdir, os.path.expanduser('~/c'))",
}


def write_cases(project, expressions, rest="stdout: '?'\nstderr: '?'\nexit_code: 99\nafter: {}"):
    for number, expression in enumerate(expressions):
        inputs = f"args: [{json.dumps(expression)}]\nstdin: piped\nin.txt: fixture"
        project.case(f"{inputs}\n{rest}", f"{number:02}")


def observed(project):
    return [[p["message"] for p in case["problems"]] for case in project.report()["cases"]]


@pytest.fixture
def python(project):
    (project.root / ".venv/bin").mkdir(parents=True)
    (project.root / ".venv/bin/python3").symlink_to(sys.executable)
    project.write("casefile.yaml", "python: program:main")
    return lambda on_import="": project.write("program.py", PROGRAM.format(on_import=on_import))


@pytest.mark.parametrize("on_import", IMPORTS.values(), ids=IMPORTS)
def test_a_fork_behaves_as_a_process_does(project, python, on_import):
    python(on_import)
    write_cases(project, EXPRESSIONS)
    warm = observed(project)
    project.write("script.py", "import sys, program; sys.exit(program.main())")
    project.write("casefile.yaml", "command: python3 ./script.py")
    assert warm == observed(project)
    project.assert_nothing_left()


def test_imports_once_but_afresh_for_own_env_or_home(project, python):
    log = project.root / "imports"
    python(f"print(file=open({str(log)!r}, 'a')); LEVEL = os.getenv('LEVEL')")
    write_cases(project, ["print(LEVEL, end='')"] * 8, "stdout: None")
    project.case("args: [\"print(LEVEL, end='')\"]\nenv: {LEVEL: 9}\nstdout: 9", "env")
    project.case("args: [None]\n~/.rc: x\nexit_code: 0", "home")
    assert project.report()["summary"]["passed"] == 10
    assert len(log.read_text()) == 3


def test_a_project_module_may_have_a_standard_name(project, python):
    python("import socket")
    project.write("socket.py", "OWN = 7")
    assert project.status("args: [socket.OWN]\nexit_code: 7") == "passed"


def test_the_interpreter_is_real_although_the_program_calls_it(project, python):
    python()
    text = "args: [\"subprocess.call(['python3', '-V'])\"]\ncalls: [{run: python3 -V, exit_code: 4}]\nexit_code: 4"
    assert project.status(text) == "passed"


def test_a_change_to_the_program_is_always_seen(project, python):
    for digit in "123":
        python(f"DIGIT = {digit}")
        assert project.status(f"args: [DIGIT]\nexit_code: {digit}") == "passed"


def test_an_uncaught_exception_shows_only_the_programs_frames(project, python):
    python()
    for rest in ("", "env: {A: b}\n"):
        [problem] = project.verdict(f"args: [1/0]\n{rest}stderr: '?'\nexit_code: 1")["problems"]
        assert problem["actual"].startswith("Traceback") and "agent" not in problem["actual"]
        assert problem["actual"].endswith("ZeroDivisionError: division by zero\n")


def test_a_hang_or_a_dead_parent_costs_one_case(project, python):
    python()
    write_cases(
        project,
        ["time.sleep(99)", "os.kill(os.getppid(), 9) or time.sleep(99)", "0"],
        "timeout: 3\nexit_code: 0",
    )
    report = project.report("-j1")["cases"]
    assert [codes(case) for case in report] == [["timeout-mismatch"], ["crash-mismatch"], []]
    project.assert_nothing_left()


@pytest.mark.parametrize("rest", ["", "env: {A: b}\n"])
def test_a_failed_import_is_one_error(project, python, rest):
    python("import nowhere")
    write_cases(project, ["0"] * 3, f"{rest}exit_code: 1")
    done = project.casefile("run")
    assert done.returncode == 2 and "3 error" in done.stdout
    assert done.stdout.count("No module named 'nowhere'") == 1


EXECUTOR = """\
import fs from "node:fs";
import { execSync, spawn } from "node:child_process";
console.log("loading");
let calls = 0;
export default async (files, [code], context) => {
  console.log('{"stdout": ""}'); fs.writeSync(1, "x".repeat(1000));
  calls += 1;
  return { stdout: String(await eval(code)), stderr: "", exitCode: 0 };
};
"""


@pytest.fixture
def node(project):
    require("node")
    project.write("executor.mjs", EXECUTOR)
    project.write("casefile.yaml", "node: ./executor.mjs")


def test_node_gets_the_inputs_and_stays_warm(project, node):
    wanted = {
        "JSON.stringify(files)": '[{"path":"in.txt","content":"fixture"}]',
        "context.stdin + context.env.TZ + fs.readFileSync(context.cwd + '/in.txt')": "pipedUTCfixture",
        "execSync('cat in.txt')": "fixture",
        "calls": "4",
    }
    write_cases(project, wanted, "stdout: '?'")
    actual = [case["problems"][0]["actual"] for case in project.report("-j1")["cases"]]
    assert actual == list(wanted.values())
    project.assert_nothing_left()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("process.exit(1)", ["crash-mismatch"]),
        ("throw new Error('no')", ["crash-mismatch"]),
        ("while (true);", ["timeout-mismatch"]),
        ("new Promise(() => {})", ["crash-mismatch"]),
        ("setTimeout(() => process.exit(1), 100), 'ok'", []),
        ("spawn('sleep', ['300']), 'ok'", []),
    ],
)
def test_trouble_in_node_costs_one_case(project, node, code, expected):
    write_cases(
        project,
        [code, "new Promise(done => setTimeout(done, 200, 'ok'))"],
        "timeout: 3\nstdout: ok",
    )
    assert [codes(case) for case in project.report("-j1")["cases"]] == [expected, []]
    project.assert_nothing_left()


@pytest.mark.parametrize(
    ("module", "status"),
    [
        ("import 'nowhere';", "error"),
        ("export default 1;", "error"),
        ("export default () => ({ stdout: '', stderr: 'x' });", "failed"),
    ],
)
def test_a_broken_module_is_no_expected_failure(project, node, module, status):
    project.write("executor.mjs", module)
    assert project.status("stderr: {like: '{{...}}'}") == status
