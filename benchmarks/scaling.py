"""Each feature at a usual size and at ten times that."""

from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import indent

from benchmarks import editing, samples
from benchmarks.measuring import Bound, Command, Growth, Row, medians, timed, write
from benchmarks.tools import Tools

Files = dict[str, str]


def _after(count: int) -> Files:
    listed = "".join(f'  f{n}: "{n}\\n"\n' for n in range(1, count + 1))
    script = f"for n in $(seq {count}); do echo $n >f$n; done"
    return {"a.case.yaml": f"command: [sh, -c, '{script}']\nafter:\n{listed}"}


def _calls(count: int) -> Files:
    listed = "".join(f"  - vcs {n}\n" for n in range(1, count + 1))
    script = f"for n in $(seq {count}); do vcs $n; done"
    return {"a.case.yaml": f"command: [sh, -c, '{script}']\ncalls:\n{listed}"}


def _pattern(*, passes: bool) -> Files:
    lines = "".join(f"line {n}{{{{*}}}} of text\n{{{{...}}}}\n" for n in range(1, 100_000, 200))
    lines = lines if passes else lines.replace("line 50201{{*}} of", "line 50201{{*}} off")
    command = "command: [seq, -f, 'line %.0f, a piece of text', 100000]"
    return {"a.case.yaml": f"{command}\nstdout:\n{indent(samples.block('like', lines), '  ')}"}


def measure(tools: Tools, folder: Path) -> Iterator[Row]:
    def growth(work: str, files: Callable[[int], Files], usual: int, *argv: str) -> Growth:
        def seconds(size: int) -> float:
            made = files(size)
            command = Command(tools, write(folder / f"{work} {size}", made), *argv)
            # Written again each time, since `update` changes them.
            return min(timed(command) for _ in range(3) if write(command.folder, made))

        return Growth(work, seconds(usual), seconds(10 * usual))

    def failing(count: int) -> Files:
        return samples.cat_suite(count, passes=False)

    yield growth("`run`, 200 cases", samples.cat_suite, 200, "casefile", "run")
    yield growth("`check`, 1,000 cases", samples.cat_suite, 1000, "casefile", "check")
    yield growth("`update`, 100 cases", failing, 100, "casefile", "update")
    yield growth("pytest, 200 cases", samples.cat_suite, 200, "pytest", "-q", "-pno:cacheprovider")
    yield growth("`after`, 200 files", _after, 200, "casefile", "run")
    yield growth("`calls`, 20 calls", _calls, 20, "casefile", "run")
    projects = [folder / f"`check`, 1,000 cases {size}" for size in (1000, 10_000)]
    yield from _server(tools, projects)

    check = Command(tools, projects[1], "casefile", "check")
    yield Bound("`check` on 10,000 cases", *medians(check, rounds=3), 2)
    yield Bound("`check` on 10,000 cases, memory", check.peak_mib(), 150, "MiB")
    for passes, verb in ((True, "passing"), (False, "failing")):
        case = write(folder / verb, _pattern(passes=passes))
        run = Command(tools, case, "casefile", "run", status=int(not passes))
        work = f"A 1,000-line pattern {verb} on 100,000 lines"
        yield Bound(work, *medians(run, rounds=3), 1)
        yield Bound(f"{work}, memory", run.peak_mib(), 200, "MiB")


def _server(tools: Tools, projects: list[Path]) -> Iterator[Growth]:
    columns = []
    for project, lines in zip(projects, (1000, 10_000), strict=True):
        with editing.ours(tools, project) as client:
            case = client.open(project / "long.case.yaml", samples.long_case(lines))
            case.run()
            asked = {
                f"{name.capitalize()}, 1,000 lines": ask
                for name, ask in editing.requests(case).items()
            }
            asked["Discovery, 1,000 cases"] = lambda c=client, p=project: c.request(
                "casefile/list", uri=p.as_uri()
            )
            columns.append(medians(*asked.values(), rounds=9))
    yield from map(Growth, asked, *columns)
