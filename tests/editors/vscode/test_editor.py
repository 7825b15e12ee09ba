from playwright.sync_api import expect

from tests.editors.vscode.cases import FAILING, HANGING, MISSPELT, PASSING
from tests.editors.vscode.window import eventually, spaced


def open_and_fail(window, name):
    window.write({name: FAILING})
    window.open(name)
    window.lens("Run").click()
    expect(window.lens("failed")).to_be_visible()


def test_run_see_the_diff_accept_and_pass(window):
    open_and_fail(window, "lens.case.yaml")
    expect(window.gutter("failed")).to_be_visible()
    expect(window.line("goodbye")).to_contain_text(spaced("actual: hello"))
    expect(window.page.locator(".test-error-content-widget")).to_have_count(0)
    expect(window.hover_squiggle()).to_contain_text(spaced("+ hello"))

    window.page.keyboard.press("Escape")
    window.lens("Accept").click()
    expect(window.lens("passed")).to_be_visible()
    expect(window.gutter("passed")).to_be_visible()
    expect(window.squiggles).to_have_count(0)
    window.expect_summary("1 passed")
    window.save()
    assert (window.folder / "lens.case.yaml").read_text() == PASSING


def test_a_mistake_is_marked_without_a_run(window):
    window.write({"typo.case.yaml": MISSPELT})
    window.open("typo.case.yaml")
    expect(window.hover_squiggle()).to_contain_text("stdout")


def test_the_side_by_side_diff_accepts(window):
    open_and_fail(window, "diff.case.yaml")
    window.command("Casefile: Show Diff Side by Side")
    diff = window.editor.locator(".monaco-diff-editor.side-by-side")
    expect(diff.locator(".editor.original")).to_contain_text("goodbye")
    expect(diff.locator(".editor.modified")).to_contain_text(spaced("stdout: |"))
    expect(diff.locator(".editor.modified")).not_to_contain_text("goodbye")

    window.page.locator(".editor-actions a[aria-label^='Accept Actual Output']").click()
    expect(diff).to_have_count(0)
    expect(window.lens("passed")).to_be_visible()


def test_the_lens_cancels(window):
    window.write({"hangs.case.yaml": HANGING})
    window.open("hangs.case.yaml")
    window.command("Casefile: Run Case")
    window.expect_summary("1 running")
    window.lens("Cancel").click()
    window.expect_summary("Ready")
    expect(window.lens("Run")).to_be_visible()
    expect(window.gutter("skipped")).to_be_visible()


def test_saving_runs_only_when_the_setting_is_on(window):
    runs = window.home / "runs.txt"
    case = f"# One.\ncommand: [sh, -c, 'cat >> {runs}']\nstdin: first\nexit_code: 0\n"
    window.write({"saved.case.yaml": case})
    window.open("saved.case.yaml")
    window.retype("first", "stdin: second")
    window.save()
    window.retype("second", "stdin: third")
    window.write({".vscode/settings.json": '{"casefile.runOnSave": true}'})

    def save_has_run():
        window.save()
        return runs.exists() and runs.read_text()

    assert eventually(save_has_run).startswith("third")
    expect(window.lens("passed")).to_be_visible()


def test_a_new_case_is_inputs_run_and_accept(window):
    window.command("Casefile: New Case…")
    expect(window.page.locator(".quick-input-title")).to_have_text("New Case")
    window.page.locator(".quick-input-box input").fill("fresh/greets")
    window.page.keyboard.press("Enter")
    expect(window.line("What the program does")).to_be_visible()
    window.lens("Run").click()
    window.lens("Accept").click()
    expect(window.lens("passed")).to_be_visible()
    window.save()
    assert "stdout: |\n  input.txt\n" in (window.folder / "fresh/greets.case.yaml").read_text()


def test_restarts_in_quick_succession_leave_one_server(window):
    open_and_fail(window, "restart.case.yaml")
    starts = window.log().count("PATH: using")
    for _ in range(3):
        window.command("Casefile: Restart Server")
    eventually(lambda: window.log().count("PATH: using") == starts + 3)
    window.expect_summary("Ready")
    expect(window.squiggles).to_have_count(0)
    eventually(lambda: len(window.servers()) == 1)
    window.lens("Run").click()
    window.expect_summary("1 failed")


def test_a_setting_that_names_no_server_is_an_error(window):
    window.write({".vscode/settings.json": '{"casefile.serverPath": "./nowhere"}'})
    expect(window.notification("not a working server")).to_be_visible()
    window.write({".vscode/settings.json": "{}"})
    window.expect_summary("Ready")
