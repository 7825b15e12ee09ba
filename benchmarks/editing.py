"""The language server, over stdio."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from benchmarks import samples
from benchmarks.measuring import MIB, Bound, Row, Versus, medians, timed, write
from benchmarks.tools import Tools
from tests.support.lsp import RICH_CAPABILITIES, Client, Document

PEER = "yaml-language-server"
OFFLINE = {
    "validate": True,
    "schemaStore": {"enable": False},
    "kubernetesCRDStore": {"enable": False},
}


def ours(tools: Tools, folder: Path) -> Client:
    return Client(folder, command=[tools.program("casefile-lsp")], env=tools.env)


def peer(tools: Tools, folder: Path) -> Client:
    capabilities = RICH_CAPABILITIES | {"workspace": {"configuration": True}}
    command = [tools.program(PEER), "--stdio"]
    return Client(folder, command=command, capabilities=capabilities, settings={"yaml": OFFLINE})


def published_after(client: Client, action: Callable[[], object]) -> None:
    client.diagnostics.clear()
    action()
    client.wait(lambda: client.diagnostics)


def opened(client: Client, path: Path) -> Document:
    published_after(client, lambda: client.open(path, language="yaml"))
    return client.documents[path.as_uri()]


def keystroke(document: Document) -> None:
    """Types into the first fixture, so that a value changes."""
    at = document.text.index("|\n  ") + 4
    document.splice(at, at, "x")


def resident_mib(client: Client) -> float:
    return psutil.Process(client.process.pid).memory_info().rss / MIB


def requests(case: Document) -> dict[str, Callable[[], object]]:
    everything = {"start": case.position(0), "end": case.position(len(case.text))}
    wrong, argument = case.position("wrong"), case.position("f0.txt")
    on_wrong = {"range": {"start": wrong, "end": wrong}, "context": {"diagnostics": []}}
    return {
        "hover": lambda: case.ask("hover", position=wrong),
        "completion": lambda: case.ask("completion", position=argument),
        "code actions": lambda: case.ask("codeAction", **on_wrong),
        "lenses": lambda: case.ask("codeLens"),
        "inlay hints": lambda: case.ask("inlayHint", range=everything),
        "definition": lambda: case.ask("definition", position=argument),
        "references": lambda: case.ask(
            "references", position=argument, context={"includeDeclaration": True}
        ),
        "rename": lambda: case.ask("rename", position=argument, newName="new name.txt"),
        "outline": lambda: case.ask("documentSymbol"),
        "folding": lambda: case.ask("foldingRange"),
        "accept": lambda: case.client.request("casefile/preview", uri=case.uri),
    }


def measure(tools: Tools, folder: Path) -> Iterator[Row]:
    files = {f"{n}.case.yaml": samples.long_case(n) for n in (1000, 10_000)}
    small = write(folder / "small", files | {"casefile.yaml": "command: cat\n"})
    yield from _against_the_peer(tools, small)
    yield from _click_on_run(tools, small)
    yield from _in_a_large_project(tools, small, folder / "large")


def _against_the_peer(tools: Tools, folder: Path) -> Iterator[Row]:
    started: list[Client] = []

    def start(server: Callable[[Tools, Path], Client]) -> Callable[[], object]:
        return lambda: started.append(
            opened(server(tools, folder), folder / "1000.case.yaml").client
        )

    us, them = medians(start(ours), start(peer), rounds=9)
    yield Versus("Start to first diagnostics", us, PEER, them, 1.4)
    clients = started[-2:]
    for client in started[:-2]:
        client.process.kill()

    def typing(document: Document) -> Callable[[], object]:
        return lambda: published_after(document.client, lambda: keystroke(document))

    us, them = medians(*(typing(*client.documents.values()) for client in clients), rounds=25)
    yield Versus("Keystroke to diagnostics, 1,000 lines", us, PEER, them, 20)
    us, them = map(resident_mib, clients)
    yield Versus("Server memory", us, PEER, them, 1.5, "MiB")
    cases = [opened(client, folder / "10000.case.yaml") for client in clients]
    us, them = medians(*map(typing, cases), rounds=25)
    yield Versus("The same, 10,000 lines in 1,000 fixtures", us, PEER, them, 5)

    def outline(document: Document) -> float:
        time.sleep(0.3)  # So that neither is still busy with the keystroke before.
        return timed(lambda: (keystroke(document), document.ask("documentSymbol")))

    us, them = map(
        statistics.median, zip(*([*map(outline, cases)] for _ in range(25)), strict=True)
    )
    yield Versus("Keystroke to outline on that file", us, PEER, them, 1)
    for client in clients:
        client.process.kill()


def _click_on_run(tools: Tools, folder: Path) -> Iterator[Row]:
    write(folder, {"one.case.yaml": samples.cat_case(0, passes=False), "in.txt": "x"})
    with ours(tools, folder) as client:
        case = opened(client, folder / "one.case.yaml")
        us, alone = medians(
            lambda: published_after(client, lambda: client.begin_command("casefile.run", case.uri)),
            lambda: subprocess.run(["cat", "in.txt"], cwd=folder, capture_output=True),
            rounds=25,
        )
    yield Bound("Click on Run to marks, beyond the program's own time", us - alone, 0.015)


def _in_a_large_project(tools: Tools, small: Path, folder: Path) -> Iterator[Row]:
    packages = {f"node_modules/p{n // 50}/f{n}.js": "" for n in range(30_000)}
    write(
        folder, samples.cat_suite(10_000) | packages | {"1000.case.yaml": samples.long_case(1000)}
    )
    started: list[Client] = []

    def first_lens(root: Path) -> Callable[[], object]:
        def action() -> None:
            started.append(ours(tools, root))
            started[-1].open(root / "1000.case.yaml").lenses()

        return action

    large, empty = medians(first_lens(folder), first_lens(small), rounds=7)
    for client in started:
        client.stop()
    yield Versus("First lens among 10,000 cases", large, "in an empty project", empty, None)

    with ours(tools, folder) as client:
        case = opened(client, folder / "1000.case.yaml")
        case.run()
        asked = requests(case)

        def slowest(when: str) -> Bound:
            seconds, name = max(zip(medians(*asked.values(), rounds=21), asked, strict=True))
            return Bound(f"Slowest request on 1,000 lines{when} ({name})", seconds, 0.01)

        yield slowest("")
        suite = client.begin_command("casefile.run")
        client.wait(
            lambda: any(p["value"].get("percentage") for p in client.sent("$/progress")[-1:])
        )
        yield slowest(", during a suite")
        client.finish(suite)
        client.wait(lambda: client.sent("window/showMessage"), 300)
        client.request("workspace/symbol", query="c1")
        yield Bound("Server memory after running 10,000 cases", resident_mib(client), 150, "MiB")
