import json

from playwright.sync_api import expect

from tests.editors.vscode.cases import FAILING, MISSPELT, PASSING
from tests.editors.vscode.code_server import SERVER, SYSTEM_PATH
from tests.editors.vscode.window import eventually, write_files


def test_an_untrusted_workspace_is_checked_but_nothing_of_it_runs(launch, tmp_path):
    project, traces = tmp_path / "project", tmp_path / "traces"
    traces.mkdir()

    def server(trace):
        return f'#!/bin/sh\ntouch {traces / trace}\nexec {SERVER} "$@"\n'

    module = f"open({str(traces / 'module')!r}, 'w').close()\n"
    settings = {"casefile.serverPath": "./from-setting", "casefile.runOnSave": True}
    files = {
        ".vscode/settings.json": json.dumps(settings),
        "from-setting": server("setting"),
        ".venv/bin/casefile-lsp": server("venv"),
        "bin/casefile-lsp": server("path"),
        "sitecustomize.py": module,
        "casefile.yaml": f"command: touch {traces / 'case'}\n",
        "typo.case.yaml": MISSPELT,
        "touch.case.yaml": "# Leaves a trace.\nexit_code: 0\n",
    }
    write_files(project, files)
    path = [project / "bin", "bin", SERVER.parent, *SYSTEM_PATH]
    env = {"PYTHONPATH": str(project)}
    with launch(tmp_path, project, path=path, env=env, trusted=False) as window:
        window.open("typo.case.yaml")
        expect(window.squiggles.first).to_be_visible()
        window.open("touch.case.yaml")
        window.retype("Leaves", "# Edited.")
        window.save()
        window.lens("Run").click()
        refusal = window.notification("only in a trusted workspace")
        expect(refusal).to_be_visible()
        assert list(traces.iterdir()) == []

        refusal.get_by_role("button", name="Manage Workspace Trust").click()
        window.page.get_by_role("button", name="Trust", exact=True).click()
        window.expect_summary("Ready")
        window.page.keyboard.press("Escape")
        window.command("Casefile: Run All Cases")
        window.expect_summary("1 passed, 1 in error")
        assert {trace.name for trace in traces.iterdir()} == {"setting", "module", "case"}


def test_several_folders_with_the_server_in_one_of_them(launch, tmp_path):
    project = tmp_path / "project"
    files = {
        "both.code-workspace": json.dumps({"folders": [{"path": "left"}, {"path": "right"}]}),
        "left/casefile.yaml": "command: echo\n",
        "left/hello.case.yaml": PASSING,
        "right/casefile.yaml": "command: echo\n",
        "right/goodbye.case.yaml": FAILING,
        "left/.venv/bin/casefile-lsp": "#!/bin/sh\necho its Python is gone >&2\nexit 127\n",
        "right/.venv/bin/casefile-lsp": f'#!/bin/sh\nexec {SERVER} "$@"\n',
    }
    write_files(project, files)
    path = [SERVER.parent, *SYSTEM_PATH]
    # VS Code may look for our files before it has read the list of folders, so one is opened.
    case = project / "left/hello.case.yaml"
    with launch(tmp_path, project / "both.code-workspace", path=path, opening=case) as window:
        # Now and then its extensions start with no folders and never hear of them, until a reload.
        for starts in range(1, 6):
            eventually(lambda starts=starts: window.log().count(": using ") >= starts)
            if "Project environment: using" in window.log():
                break
            window.page.reload()
        window.status.wait_for()
        assert f"using {project}/right/.venv/bin/casefile-lsp" in window.log()
        assert "its Python is gone" in window.log()
        window.show_tests()
        window.command("Test: Run All Tests")
        expect(window.row_icon("left", "passed")).to_be_visible()
        expect(window.row_icon("right", "failed")).to_be_visible()

        window.menu(window.row("right"), "Accept Actual Output")
        expect(window.row_icon("right", "passed")).to_be_visible()
        window.expect_summary("2 passed")
