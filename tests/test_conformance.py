"""Every conformance case gets its verdict from every front end."""

import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from casefile_lsp.spec.case_reader import parse_case
from tests.support.lsp import Client
from tests.support.programs import Project, eventually

SOURCE = Path(__file__).with_name("conformance")
NAMES = sorted(path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.case.yaml"))
STATUSES = {name: name.split("/")[1].replace("stuck", "failed") for name in NAMES}


def copied(base):
    project = Project(base)
    (project.root / "casefile.yaml").unlink()
    shutil.copytree(SOURCE, project.root, dirs_exist_ok=True)
    return project


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return copied(tmp_path_factory.mktemp("conformance"))


@pytest.fixture(scope="module")
def report(suite):
    cases = suite.report(env={"GIT_DIR": "/nowhere", "COLUMNS": "7"}, umask=0o077)["cases"]
    suite.assert_nothing_left()
    return {case["path"]: case for case in cases}


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    """The texts after one update and after two, and the statuses then."""
    project = copied(tmp_path_factory.mktemp("updated"))
    texts = []
    for _ in range(2):
        project.casefile("update")
        texts.append({name: project.read(name) for name in NAMES})
    return *texts, {case["path"]: case["status"] for case in project.report()["cases"]}


@pytest.mark.parametrize("name", NAMES)
def test_verdict_and_line(suite, report, name):
    assert report[name]["status"] == STATUSES[name]
    for number, line in enumerate(suite.read(name).split("\n"), 1):
        if line.endswith("# <-"):
            assert [problem["line"] for problem in report[name]["problems"]] == [number]


@pytest.mark.parametrize("name", NAMES)
def test_update(suite, updated, name):
    once, twice, statuses = updated
    original = suite.read(name)
    assert twice[name] == once[name]
    if "/failed/" not in name:
        assert once[name] == original
        return
    assert statuses[name] == "passed"
    for comment in re.findall(r"(?m)(?:^| )# [A-Za-z]{2}.*", original):
        assert comment in once[name]
    before, after = (parse_case(text).case for text in (original, once[name]))
    assert before.fixtures == after.fixtures
    assert [step[:4] for step in before.steps] == [step[:4] for step in after.steps]


def test_what_the_cases_ask_of_messages(report, updated):
    def problem(name):
        return report[f"core/{name}.case.yaml"]["problems"][0]

    assert "only the final newline differs" in problem("failed/final-newline")["message"]
    assert problem("failed/quoted-over-several-lines")["line"] == 5
    assert "begun" in problem("stuck/timeout-ignoring-term")["message"]
    assert updated[0]["core/failed/saved-with-crlf.case.yaml"].endswith("  2\r\n  3\r\n")
    assert "new\n    pid {{*}}\n" in updated[0]["full/failed/like-keeps-its-patterns.case.yaml"]


def test_the_server_agrees(suite):
    with Client(suite.root, options={"results": True}, env=suite.env) as client:
        client.command("casefile.run")
        results = client.request("casefile/results")["results"]
    prefix = suite.root.as_uri() + "/"
    assert {result["uri"].removeprefix(prefix): result["state"] for result in results} == STATUSES


def pytest_statuses(suite, *arguments):
    report = suite.root.parent / "pytest.xml"
    command = [sys.executable, "-m", "pytest", f"--junitxml={report}", *arguments]
    done = subprocess.run(command, cwd=suite.root, env=suite.env, capture_output=True, text=True)
    for status in set(STATUSES.values()):
        assert f" {list(STATUSES.values()).count(status)} {status}" in done.stdout.splitlines()[-1]
    cases = ElementTree.parse(report).iter("testcase")
    return {c.get("classname"): c.find("properties/property").get("value") for c in cases}


DOTTED = {name.replace("/", "."): status for name, status in STATUSES.items()}


@pytest.mark.parametrize("arguments", [(), ("-n", "2")], ids=["plain", "xdist"])
def test_pytest_agrees(suite, arguments):
    assert pytest_statuses(suite, *arguments) == DOTTED


def test_a_socket_worker_agrees(suite):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = suite.root.parent / "worker.log"
    command = [sys.executable, "-um", "execnet.script.socketserver", address]
    with log.open("w") as output:
        worker = subprocess.Popen(command, cwd=suite.root, env=suite.env, stdout=output)
    try:
        eventually(lambda: "Accept" in log.read_text())
        spec = f"socket={address}//chdir={suite.root}"
        assert pytest_statuses(suite, "-d", "--tx", spec) == DOTTED
    finally:
        worker.kill()
        worker.wait()
