"""The docs and examples are true, and the package works outside the checkout."""

import re
import shutil
import subprocess
import sys

import pytest

from scripts.generate_docs import generated
from tests.editors.tools import require
from tests.support.lsp import Client
from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", ROOT / "casefile_lsp/report/guide.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))
        )
        if not text.startswith("# .")
    ]


@pytest.mark.parametrize("text", blocks("yaml"))
def test_yaml_examples(project, text):
    is_config = text.startswith("# casefile.yaml")
    path = project.write("casefile.yaml", text) if is_config else project.case(text)
    assert project.casefile("check", path).stdout == ""
    assert is_config or project.casefile("run").returncode == 0


@pytest.mark.parametrize("text", blocks("python"))
def test_python_examples(text):
    subprocess.run([sys.executable, "-c", text], cwd=ROOT, check=True)


def test_the_readmes_three_commands(project):
    (project.root / "casefile.yaml").unlink()
    [script] = re.findall(r"(?s)```sh\n(casefile init.*?)```", PAGES[0].read_text("utf-8"))
    output = subprocess.check_output(
        ["sh", "-ec", script], cwd=project.root, env=project.env, text=True
    )
    assert "\n1 passed in" in output
    assert (
        project.read("sorts-names.case.yaml")
        == "args: [-f]\nstdin: |\n  bo\n  al\nstdout: |\n  al\n  bo\n"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_pages_are_current_and_their_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert generated(text) == text, "run `make docs`"
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize(
    "name", sorted(path.parent.name for path in ROOT.glob("examples/*/casefile.yaml"))
)
def test_examples_twenty_times_in_disturbing_surroundings(project, name):
    if program := {"git": "git", "node-executor": "node"}.get(name):
        require(program)
    env = {"GIT_DIR": "/nowhere", "FORCE_COLOR": "1", "COLUMNS": "5", "LC_ALL": "tr_TR.UTF-8"}
    cases = project.report("--repeat", "20", ROOT / "examples" / name, env=env)["cases"]
    assert {case["status"] for case in cases} == {"failed" if name == "failing" else "passed"}
    assert project.casefile("check", ROOT / "examples" / name).stdout == ""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(project, tmp_path, source):
    copy, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT / "casefile_lsp", copy / "casefile_lsp")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", copy], check=True, capture_output=True)
        [requirement] = copy.glob("dist/*.whl")
    else:
        git = [
            require("git"),
            "-C",
            copy,
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
        ]
        for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
            subprocess.run([*git, *arguments], check=True, capture_output=True)
        requirement = f"git+{copy.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", requirement], check=True, capture_output=True)
    shutil.rmtree(copy)

    path = project.case("args: [-c, vcs a]\ncalls: [{run: {like: 'vcs {{*}}'}}]\n")
    for command in ("run", "guide"):
        subprocess.run(
            [venv / "bin/casefile", command], cwd=project.root, env=project.env, check=True
        )
    with Client(
        project.root, command=[venv / "bin/casefile-lsp", "--stdio"], env=project.env
    ) as client:
        assert client.open(path).run()["passed"] == 1
