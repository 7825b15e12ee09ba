"""No request fails, and no sequence of actions leaves a trace."""

import os
import random
from pathlib import Path

import psutil

from casefile_lsp.ide import actions, completion, hints, hover, mentions, outline
from casefile_lsp.ide.view import View
from casefile_lsp.spec import keys
from casefile_lsp.text import Span
from tests.support.pretend import judged, loaded
from tests.support.programs import eventually

TEXTS = [
    p.read_bytes().decode() for p in sorted(Path(__file__).parents[1].glob("conformance/**/*.yaml"))
]
STEPS = int(os.environ.get("CASEFILE_STATEFUL_STEPS", 600))


def every_feature(text, offsets):
    file = loaded(text)
    result = None if file.errors else judged(text, b"took 3ms\n", b"e", 1, files={"a.txt": b"x"})
    view = View(file, result)
    spans = [problem.span for problem in view.problems] + list(outline.foldable(file.document))
    spans += [symbol.span for symbol in outline.symbols(file.document, keys.CASE)]
    spans += [Span(hint.offset, hint.offset) for hint in hints.inlay_hints(view)]
    spans += [m.span for fixture in file.case.fixtures for m in mentions.mentions(file, fixture)]
    for offset in offsets:
        hover.hover_case(view, offset)
        actions.case_actions(view, Span(offset, offset))
        spans += filter(None, [mentions.definition(file, offset)])
        for top in (keys.CASE, keys.CONFIG):
            spans += [c.span for c in completion.complete(text, offset, top, file.case.fixtures)]
    assert all(0 <= start <= end <= len(text) for start, end in spans), text


def test_every_feature_at_every_position_whole_or_cut_short():
    for text in TEXTS:
        every_feature(text, range(len(text) + 1))
        for cut in range(len(text)):
            every_feature(text[:cut], {0, cut // 2, cut})


def test_every_request_through_the_server(project, client):
    chance = random.Random(1)
    case = client.open(project.case(""))
    for text in TEXTS:
        for shown in (text, text[: chance.randint(0, len(text))]):
            case.set(shown)
            where = {"line": chance.randint(0, 9), "character": chance.randint(0, 40)}
            span = {"start": where, "end": where}
            for method in ("hover", "completion", "definition", "prepareRename"):
                case.ask(method, position=where)
            case.ask("references", position=where, context={"includeDeclaration": True})
            case.ask("codeAction", range=span, context={"diagnostics": []})
            case.ask("inlayHint", range=span)
            assert all(symbol["name"] for symbol in case.ask("documentSymbol"))
            assert all(fold["startLine"] < fold["endLine"] for fold in case.ask("foldingRange"))
            assert case.lenses()


START = "args: [-c, 'echo one; echo é >f']\nf.txt: |\n  🐍\nstdout: |\n  old\n"
TYPED = ["", "\n", "# c\n", "x", '"', "  ", "stdot: 1\n", "after: {}\n", "🐍", "exit_code: 1\n"]


def test_random_use_ends_like_a_fresh_server(project, connect):
    chance, client = random.Random(2), connect(options={"results": True})
    paths = [project.case(START, name) for name in "abcd"]
    server, running, memory = psutil.Process(client.process.pid), [], []
    for step in range(STEPS):
        path = chance.choice(paths)
        case = client.documents.get(path.as_uri()) or client.open(path)
        action = chance.choice(
            ["edit"] * 3 + ["reset", "hang", "run", "run", "all", "cancel", "accept", "close"]
        )
        if action == "edit":
            # Never in the first line, so that what runs is always ours.
            at = chance.randint(case.text.index("\n") + 1, len(case.text))
            case.splice(at, min(at + chance.randint(0, 4), len(case.text)), chance.choice(TYPED))
        elif action in ("reset", "hang"):
            case.set(START if action == "reset" else "args: [-c, sleep 300]\nstdout: x\n")
        elif action in ("run", "all"):
            running.append(client.begin_command("casefile.run", *[case.uri] * (action == "run")))
        elif action == "cancel":
            client.command("casefile.cancel", *chance.choice([[], [case.uri]]))
        elif action == "accept":
            case.accept()
        else:
            case.close()
        if step % (STEPS // 10) == 0:
            client.received.clear()
            memory.append(server.memory_info().rss)
    client.command("casefile.cancel")
    for number in running:
        client.finish(number)
    project.assert_nothing_left()
    assert memory[-1] - memory[4] < 15 << 20
    eventually(lambda: server.num_threads() <= 2 and server.num_fds() < 15)

    fresh = connect()
    for path in paths:
        case = client.documents.get(path.as_uri()) or client.open(path)
        case.set(case.text.replace("sleep 300", "true"))
        twin = fresh.open(path, case.text)
        assert case.run() == twin.run()
        assert case.diagnostics() == twin.diagnostics()
