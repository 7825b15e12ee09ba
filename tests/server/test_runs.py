"""Running, seeing what differs, and accepting, through a real server."""

import shutil
import signal
import subprocess

import pytest

from tests.support.lsp import Client, ResponseError
from tests.support.programs import eventually

WRONG = """\
# Counts.
args: [-c, 'printf "one\\n🐍 two\\nthree\\n"']
stdout: |
  one
  🐍 deux
  three
"""
HANGS = "args: [-c, \"trap '' TERM; sleep 300 & sleep 300\"]\nstdout: ''\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_run_hover_accept_pass(project, connect, encoding):
    client = connect(encoding=encoding)
    assert client.initialized["capabilities"]["positionEncoding"] == encoding
    case = client.open(project.case(WRONG))
    assert case.marks() == []
    assert case.lenses() == ["▶ Run"]

    assert case.run()["failed"] == 1
    [mark] = case.diagnostics()
    assert (mark["code"], mark["source"]) == ("stdout-mismatch", "casefile")
    assert case.slice(mark["range"]) == "🐍 deux"
    assert mark["message"] == "stdout: expected `🐍 deux`, got `🐍 two`"
    assert "- 🐍 deux\n+ 🐍 two" in case.hover("deux")
    run, accept = case.lenses()
    assert run.startswith("▶ Run · ✗ failed in ")
    assert accept == "Accept output"

    assert case.accept() is True
    assert case.text == WRONG.replace("deux", "two")
    assert case.marks() == []
    assert "passed" in case.lenses()[0]
    assert project.read() == WRONG, "accepting edits the buffer, not the disk"


def test_nothing_runs_unasked(project, client):
    witness = project.root / "ran"
    case = client.open(project.case(f"args: [-c, 'touch {witness}']\nstdout: ''\n"))
    case.replace("stdout", "stderr")
    client.notify("textDocument/didSave", textDocument={"uri": case.uri})
    case.hover(0), case.lenses(), case.actions(0), case.accept()
    assert not witness.exists()
    case.run()
    assert witness.exists()


def test_runs_the_unsaved_text_and_accepts_what_was_seen(project, client):
    case = client.open(project.root / "unsaved.case.yaml", "args: [-c, echo $$]\nstdout: old\n")
    case.run()
    seen = case.diagnostics()[0]["message"].split("`")[3]
    case.accept()
    assert case.text.endswith(f"stdout: |\n  {seen}\n")


def test_results_follow_edits(project, client):
    case = client.open(project.case(WRONG))
    case.run()

    case.splice(0, 0, "# More.\n\n")
    assert case.marks() == [("stdout-mismatch", "🐍 deux")]

    case.replace("  three", "  drei")
    assert case.marks() == [("stdout-mismatch", "🐍 deux\n  drei")]
    case.replace("deux\n  drei", "two\n  three")
    assert case.marks() == []
    case.replace("  one", "  un")

    case.replace("[-c", "[-ec")
    assert case.marks() == []
    assert case.lenses() == ["▶ Run · stale: changed since the last run"]
    assert case.accept() is False
    case.replace("[-ec", "[-c")
    assert case.marks() == [("stdout-mismatch", "un")]

    case.replace("args: [", "args: [[")
    assert [code for code, _ in case.marks()] == ["yaml-syntax"]
    case.replace("[[", "[")
    assert case.marks() == [("stdout-mismatch", "un")]


@pytest.mark.parametrize("how", ["buffer", "watcher", "polling"])
def test_a_changed_config_makes_results_stale(project, connect, how):
    client = connect(capabilities={}) if how == "polling" else connect()
    case = client.open(project.case(WRONG))
    case.run()
    config = project.root / "casefile.yaml"
    if how == "buffer":
        client.open(config).set("command: [bash]\n")
    else:
        config.write_text("command: [bash]\n")
    if how == "watcher":
        changes = [{"uri": config.as_uri(), "type": 2}]
        client.notify("workspace/didChangeWatchedFiles", changes=changes)
    client.wait(lambda: case.diagnostics() == [])
    assert "stale" in case.lenses()[0]


def test_after_is_compared_again_without_a_run(project, client):
    case = client.open(project.case("args: [-c, 'echo a >a; echo h >~/h']\nk.txt: k\nstdout: ''\n"))
    case.run()
    case.set(case.text + "after:\n  a: |\n    b\n  k.txt: k\n  ~/h: |\n    i\n")
    assert case.marks() == [("after-mismatch", "b"), ("after-mismatch", "i")]


def test_a_call_is_compared_again_but_a_reply_is_an_input(project, client):
    text = "args: [-c, vcs head]\ncalls:\n  - run: vcs head\n    stdout: abc\nstdout: abc\n"
    case = client.open(project.case(text))
    assert case.run()["passed"] == 1
    case.replace("run: vcs head", "run: vcs tail")
    assert case.marks() == [("calls-mismatch", "run: vcs tail")]
    case.set(text.replace("    stdout: abc", "    stdout: abd"))
    assert "stale" in case.lenses()[0]


def test_correcting_an_unexpected_call_needs_a_new_run(project, client):
    case = client.open(project.case("args: [-c, 'vcs a || true']\ncalls: [vcs b]\n"))
    case.run()
    case.accept()
    assert "calls: [vcs a]" in case.text
    assert "stale" in case.lenses()[0]
    assert case.run()["passed"] == 1


def test_accepts_one_hunk_or_one_expectation(project, client):
    text = "args: [-c, 'seq 5; exit 3']\nstdout: |\n  x\n  2\n  3\n  4\n  y\nexit_code: 0\n"
    case = client.open(project.case(text))
    case.run()
    case.act("y\n", "only this difference")
    assert case.text == text.replace("y\n", "5\n")
    case.act("0\n", "Accept only `exit_code`")
    assert case.marks() == [("stdout-mismatch", "x")]


def test_marks_one_step_and_one_file(project, client):
    text = (
        "args: [-c, 'true']\nthen:\n  - args: [-c, 'seq 2 >n']\n    after:\n      n: \"1\\n3\\n\"\n"
    )
    case = client.open(project.case(text))
    case.run()
    assert case.marks() == [("after-mismatch", "3")]
    assert "- 3\n+ 2" in case.hover("3")


def test_a_refused_edit_is_reported(project, client):
    case = client.open(project.case(WRONG))
    case.run()
    client.applies_edits = False
    assert case.accept() is False
    assert "refused" in client.sent("window/showMessage")[-1]["message"]


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [
        ("took 1.5s, 3 files", "took 22.25s, 3 files", "took {{*}}s, 3 files"),
        ("at 2024-01-02T03:04:05Z ok", "at 2025-06-07T08:09:10Z ok", "at {{*}} ok"),
        ("pid 12 up", "pid 3456 up", "pid {{*}} up"),
        ("3 files", "4 files", None),
        ("took 1s", "took 2 tries and 3s", None),
        ("1s then 2s", "1s then 3s", "1s then {{*}}s"),
    ],
)
def test_offers_a_wildcard_for_what_varies(project, client, old, new, pattern):
    case = client.open(project.case(f"args: [-c, 'echo {new}']\nstdout: |\n  {old}\n"))
    case.run()
    if pattern is None:
        assert not any("{{*}}" in title for title in case.actions(old))
    else:
        case.act(old, "{{*}}")
        assert case.text.endswith(f"stdout:\n  like: |\n    {pattern}\n")
        assert case.marks() == []


def test_offers_to_remove_xfail_once_the_case_passes(project, client):
    case = client.open(project.case("xfail: later\nargs: [-c, 'true']\nexit_code: 0\n"))
    case.run()
    case.act(0, "Remove `xfail`")
    assert case.marks() == [] and "passed" in case.lenses()[0]


def test_hints_at_an_unchecked_stream(project, client):
    case = client.open(project.case("args: [-c, 'echo a; echo b >&2']\nstdout: |\n  a\n"))
    case.run()
    [hint] = case.diagnostics()
    assert (hint["code"], hint["severity"]) == ("unchecked-output", 4)
    case.act(0, "Check `stderr`")
    assert case.text.endswith("stderr: |\n  b\nexit_code: 0\n")
    assert case.marks() == []


def test_inlay_hints_and_refreshes_only_for_clients_that_can(project, connect):
    everything = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
    for client, labels in ((connect(), ["actual: 🐍 two"]), (connect(capabilities={}), [])):
        case = client.open(project.case(WRONG))
        case.run()
        assert [hint["label"] for hint in case.ask("inlayHint", range=everything)] == labels
        for method in ("workspace/codeLens/refresh", "workspace/inlayHint/refresh", "$/progress"):
            assert bool(client.sent(method)) == bool(labels)


def test_output_cannot_leave_the_hover_fence(project, client):
    script = "printf '````\\n[x](command:evil)\\r```\\n'"
    case = client.open(project.case(f"args: [t.sh]\nt.sh: |\n  {script}\nstdout: old\n"))
    case.run()
    _, opening, inside = case.hover("old").partition("`````diff\n")
    assert opening and inside.endswith("\n`````")
    assert "`````" not in inside[:-5] and "\r" not in inside


def test_marks_are_capped_and_say_so(project, client):
    lines = "".join(f"  {n if n % 2 else 'x'}\n" for n in range(1, 601))
    case = client.open(project.case(f"args: [-c, seq 600]\nstdout: |\n{lines}"))
    case.run()
    assert len(case.diagnostics()) == 101
    assert case.diagnostics()[-1]["message"] == "200 more problems left out."


def test_a_folder_shows_failures_in_closed_files(project, connect):
    client = connect(options={"results": True})
    bad = project.case(b"\xef\xbb\xbfstdout: old\nargs: [-c, echo new]\n", "sub/bad")
    project.case("args: [-c, 'true']\nstdout: ''\n", "sub/good")
    project.case("stdot: x\n", "elsewhere")
    counts = client.command("casefile.run", bad.parent.as_uri())
    assert (counts["passed"], counts["failed"], counts["error"]) == (1, 1, 0)
    [mark] = client.diagnostics[bad.as_uri()]["diagnostics"]
    assert mark["range"]["start"] == {"line": 0, "character": 8}
    ended = {r["uri"]: r for r in client.sent("casefile/result") if r["fromRun"]}
    assert ended[bad.as_uri()]["failures"][0]["actual"] == "new\n"
    assert client.command("casefile.runFailed")["passed"] == 0

    client.command("casefile.accept", bad.as_uri())
    [change] = client.sent("workspace/applyEdit")[-1]["edit"]["documentChanges"]
    assert change["textDocument"]["version"] is None
    assert change["edits"][0]["newText"] == "stdout: |\n  new\n"

    shutil.rmtree(bad.parent)
    gone = {"uri": bad.parent.as_uri(), "type": 3}
    client.notify("workspace/didChangeWatchedFiles", changes=[gone])
    client.wait(lambda: client.diagnostics[bad.as_uri()]["diagnostics"] == [])


def test_several_workspace_folders(project, connect):
    one, two = (project.case(WRONG, f"{name}/a").parent for name in ("one", "two"))
    client = connect(one)
    assert client.command("casefile.run")["failed"] == 1
    added = [{"uri": two.as_uri(), "name": "two"}]
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
    assert client.command("casefile.run")["failed"] == 2
    assert client.sent("window/showMessage")[-1]["message"] == "Cases: 2 failed"


@pytest.mark.parametrize("how", ["command", "request", "progress"])
def test_keeps_answering_while_a_case_hangs_and_cancels_it(project, client, how):
    case = client.open(project.case(HANGS))
    running = client.begin_command("casefile.run", case.uri)
    eventually(project.processes)
    assert case.lenses() == ["■ Cancel · running…"]
    assert "Cancel the run" in case.actions(0)
    if how == "command":
        client.command("casefile.cancel", case.uri)
        assert client.finish(running)["cancelled"] == 1
    elif how == "request":
        client.notify("$/cancelRequest", id=running)
        with pytest.raises(ResponseError, match="-32800"):
            client.finish(running)
    else:
        token = client.wait(lambda: client.sent("$/progress"))[0]["token"]
        client.notify("window/workDoneProgress/cancel", token=token)
    project.assert_nothing_left()
    eventually(lambda: case.lenses() == ["▶ Run"])


def test_a_suite_shows_progress_and_can_be_cancelled_from_a_finished_case(project, client):
    project.case(HANGS, "b")
    case = client.open(project.case(WRONG))
    suite = client.begin_command("casefile.run")
    client.wait(lambda: any(p["value"].get("percentage") == 50 for p in client.sent("$/progress")))
    case.act(0, "Cancel")
    assert client.finish(suite)["cancelled"] == 1


def test_hover_is_plain_for_a_client_without_markdown(project, connect):
    client = connect(capabilities={"textDocument": {"hover": {"contentFormat": ["plaintext"]}}})
    case = client.open(project.case(WRONG))
    case.run()
    assert case.hover("deux").endswith("actual\n\n  one\n- 🐍 deux\n+ 🐍 two\n  three")


def test_a_newer_run_wins(project, client):
    case = client.open(project.case(HANGS))
    older = client.begin_command("casefile.run", case.uri)
    case.set("args: [-c, 'true']\nstdout: ''\n")
    assert case.run()["passed"] == 1
    assert client.finish(older)["cancelled"] == 1
    assert "passed" in case.lenses()[0]


@pytest.mark.parametrize("how", ["shutdown", "eof", "term", "hangup", "editor dies"])
def test_leaves_nothing_behind(project, connect, how):
    editor = subprocess.Popen(["sleep", "300"])
    client = connect(process_id=editor.pid)
    client.begin_command("casefile.run", client.open(project.case(HANGS)).uri)
    eventually(lambda: len(project.processes()) >= 2)
    if how == "shutdown":
        client.stop()
    elif how == "eof":
        client.process.stdin.close()
    elif how != "editor dies":
        client.process.send_signal(signal.SIGTERM if how == "term" else signal.SIGHUP)
    if how != "editor dies":
        assert client.process.wait(30) == 0
    editor.kill()
    editor.wait()
    client.process.wait(30)
    project.assert_nothing_left()


def test_odd_folder_names_and_uris(project, client):
    path = project.case(WRONG, "a b/100%20 #é/c")
    case = client.open(path)
    case.run()
    assert case.marks() == [("stdout-mismatch", "🐍 deux")]
    client.command("casefile.run", path.parent.as_uri())
    assert list(client.diagnostics) == [case.uri]


def test_a_case_with_no_command_says_how_to_set_one(project, client):
    (project.root / "casefile.yaml").unlink()
    case = client.open(project.case("stdout: x\n"))
    assert [(d["code"], d["severity"]) for d in case.diagnostics()] == [("no-command", 2)]
    create = case.actions(0)["Create `casefile.yaml`"]["edit"]["documentChanges"][0]
    assert create == {"kind": "create", "uri": (project.root / "casefile.yaml").as_uri()}
    assert case.run()["error"] == 1
    assert [(d["code"], d["severity"]) for d in case.diagnostics()] == [("no-command", 1)]


def test_a_buffer_with_no_file_has_no_folder_to_run_or_configure(client):
    case = client.open("untitled:Untitled-1", "stdout: x\n")
    assert list(case.actions(0)) == ["Run this case", "Run every case in the workspace"]


@pytest.mark.parametrize(
    ("change", "state"),
    [("sed -i s/new$/other/ $1", "failed"), ("echo env: {A: b} >>$1", "stale"), ("rm $1", "none")],
)
def test_a_closed_case_that_changes_during_its_run(project, connect, change, state):
    client = connect(options={"results": True})
    path = project.root / "a.case.yaml"
    project.case(f"args: [-c, '{change}; echo new', sh, {path}]\nstdout: |\n  new\n")
    client.command("casefile.run", path.as_uri())
    assert client.sent("casefile/result")[-1]["state"] == state


def test_marks_on_closed_cases_go_with_their_config_or_folder(project, connect):
    path, client = project.case(WRONG), connect(capabilities={})
    client.command("casefile.run")
    project.write("casefile.yaml", "command: [bash]\n")
    client.wait(lambda: client.diagnostics[path.as_uri()]["diagnostics"] == [])
    client.command("casefile.run")
    removed = [{"uri": project.root.as_uri(), "name": "project"}]
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": removed})
    client.wait(lambda: client.diagnostics[path.as_uri()]["diagnostics"] == [])
    assert client.command("casefile.run")["failed"] == 0


def test_an_outdated_offer_accepts_nothing(project, client):
    text = "args: [-c, seq 5]\nstdout: |\n  A\n  2\n  B\n  4\n  C\n"
    case = client.open(project.case(text))
    case.run()
    command = case.actions("B")["Accept only this difference (hunk)"]["command"]
    case.replace("A", "1")
    assert client.command(command["command"], *command["arguments"]) is False
    assert client.command("casefile.accept", case.uri, {"where": ["stdout"], "hunk": 9}) is False
    assert case.text == text.replace("A", "1")


def test_running_broken_yaml_does_not_lose_the_result(project, client):
    case = client.open(project.case(WRONG))
    case.run()
    case.set(WRONG + "[")
    assert case.run()["error"] == 1 and "error" in case.lenses()[0]
    case.set(WRONG)
    assert case.marks() == [("stdout-mismatch", "🐍 deux")]


def test_accept_for_a_client_that_takes_no_versions(project, connect):
    client = connect(capabilities={})
    case = client.open(project.case(WRONG))
    case.run()
    assert case.accept() and list(client.sent("workspace/applyEdit")[0]["edit"]) == ["changes"]
    assert case.marks() == []


def test_every_request_gets_an_answer(project):
    client = Client(project.root, env=project.env)
    assert client.request("casefile/results", None) == {"results": []}
    with pytest.raises(ResponseError, match="-32602"):
        client.request("textDocument/hover")
    client.request("shutdown", None)
    with pytest.raises(ResponseError, match="-32600"):
        client.request("casefile/results")
    client.notify("exit", None)
    assert client.process.wait(30) == 0
    client.stop()
