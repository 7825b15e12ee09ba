from playwright.sync_api import expect

from tests.editors.vscode.cases import FAILING, HANGING, MISSPELT, PASSING
from tests.editors.vscode.window import eventually, spaced


def test_run_diff_and_accept(window):
    window.write({"suite/good.case.yaml": PASSING, "suite/bad.case.yaml": FAILING})
    window.show_tests()
    window.row_action("suite", "Run Test")
    window.expand("suite")
    expect(window.row_icon("good", "passed")).to_be_visible()
    expect(window.row_icon("bad", "failed")).to_be_visible()
    expect(window.results).to_contain_text(spaced("failed suite/bad.case.yaml"))
    expect(window.results).to_contain_text("hello")

    window.row("bad").click()
    peek = window.editor.locator(".test-output-peek")
    expect(peek.locator(".editor.original")).to_contain_text("goodbye")
    expect(peek.locator(".editor.modified")).to_contain_text("hello")
    peek.get_by_text("Accept", exact=True).click()
    expect(window.row_icon("bad", "passed")).to_be_visible()
    expect(window.lens("passed")).to_be_visible()
    window.save()
    assert (window.folder / "suite/bad.case.yaml").read_text() == PASSING


def test_the_lens_and_the_explorer_show_one_state(window):
    window.write({"state.case.yaml": FAILING})
    window.show_tests()
    window.open("state.case.yaml")
    window.lens("Run").click()
    expect(window.row_icon("state", "failed")).to_be_visible()

    window.retype("goodbye", "hello")
    expect(window.row_icon("state", "passed")).to_be_visible()

    window.retype("args:", "args: [other]")
    expect(window.lens("stale")).to_be_visible()
    expect(window.row("state")).to_contain_text("stale")
    expect(window.row("state").locator(".computed-state.retired")).to_be_visible()

    window.retype("args:", "args: [hello]")
    expect(window.lens("passed")).to_be_visible()
    expect(window.row("state")).not_to_contain_text("stale")
    expect(window.row("state").locator(".computed-state.retired")).to_have_count(0)


def test_an_old_diff_does_not_accept_newer_output(window):
    printed = window.folder / "printed.txt"
    case = f"# Prints a file.\ncommand: cat {printed}\nstdout: expected\n"
    window.write({"printed.txt": "first", "old.case.yaml": case})
    window.show_tests()
    window.row_action("old", "Run Test")
    expect(window.row_icon("old", "failed")).to_be_visible()
    window.open("old.case.yaml")
    printed.write_text("second")
    window.lens("Run").click()
    expect(window.line("expected")).to_contain_text("second")

    window.results.get_by_text("older result").click()
    window.results.locator(".monaco-list-row", has_text="Test run at").first.click()
    window.page.keyboard.press("*")
    window.results.locator(".monaco-list-row", has_text="got `first`").click()
    window.results.get_by_text("Accept", exact=True).click()
    expect(window.notification("out of date")).to_be_visible()
    expect(window.line("stdout: expected")).to_be_visible()


def test_the_tree_follows_the_disk(window):
    window.write({".gitignore": "ignored\n", "ignored/a.case.yaml": PASSING})
    window.write({"outer/inner/deep.case.yaml": PASSING})
    window.show_tests()
    window.expand("outer")
    window.expand("inner")
    expect(window.row("deep")).to_be_visible()
    expect(window.row("ignored")).to_have_count(0)

    (window.folder / "outer/inner").rename(window.folder / "outer/moved")
    expect(window.row("moved")).to_be_visible()
    expect(window.row("inner")).to_have_count(0)


def test_a_hidden_case_does_not_run(window):
    window.write({"pair/shown.case.yaml": PASSING, "pair/hidden.case.yaml": FAILING})
    window.show_tests()
    window.expand("pair")
    window.menu(window.row("hidden"), "Hide Test")
    expect(window.row("hidden")).to_have_count(0)
    window.row_action("pair", "Run Test")
    expect(window.row_icon("pair", "passed")).to_be_visible()
    window.expect_summary("1 passed")


def test_cancel(window):
    window.write({"slow.case.yaml": HANGING})
    window.show_tests()
    [server] = window.servers()
    window.row_action("slow", "Run Test")
    eventually(server.children)
    window.page.locator(".sidebar a[aria-label^='Cancel Test Run']:visible").first.click()
    window.expect_summary("Ready")
    eventually(lambda: not server.children())


def test_continuous_run_follows_the_program(window):
    case = f"command: {window.folder / 'greet'}\nstdout: |\n  hello\n"
    window.write({"greet": "#!/bin/sh\necho hello\n", "watched.case.yaml": case})
    window.show_tests()
    window.row_action("watched", "Turn on Continuous Run")

    def change_to(word, icon):
        window.write({"greet": f"#!/bin/sh\necho {word}\n"})
        expect(window.row_icon("watched", icon)).to_be_visible()

    change_to("goodbye", "failed")
    change_to("hello", "passed")
    window.row_action("watched", "Turn off Continuous Run")
    expect(window.row("watched").locator("a[aria-label^='Turn on']")).to_be_visible()


def test_a_program_that_writes_into_the_project_does_not_run_for_ever(window):
    log = window.folder / "runs.log"
    case = f"command: [sh, -c, 'echo run >> {log}']\nexit_code: 0\n"
    window.write({"writer.case.yaml": case})
    window.show_tests()
    window.row_action("writer", "Turn on Continuous Run")
    window.write({"source.txt": "changed"})
    eventually(log.exists)

    def has_settled():
        before = log.read_text()
        window.page.wait_for_timeout(3000)
        return log.read_text() == before

    assert eventually(has_settled)
    window.row_action("writer", "Turn off Continuous Run")


def test_run_a_folder_everything_and_the_failures(window):
    window.write(
        {
            "first/good.case.yaml": PASSING,
            "second/bad.case.yaml": FAILING,
            "second/broken.case.yaml": MISSPELT,
            "second/later.case.yaml": f"{PASSING}skip: not yet\n",
        }
    )
    window.command("File: Focus on Files Explorer")
    folder = window.page.locator(".explorer-folders-view .monaco-list-row", has_text="first")
    window.menu(folder, "Run Cases in Folder")
    window.expect_summary("1 passed")
    window.command("Casefile: Run Failed Cases")
    expect(window.notification("No case has failed")).to_be_visible()

    window.status.click()
    window.pick("Run All Cases")
    window.expect_summary("1 passed, 1 failed, 1 in error, 1 skipped")

    window.write({"second/broken.case.yaml": PASSING})
    window.command("Casefile: Run Failed Cases")
    window.expect_summary("2 passed, 1 failed, 1 skipped")
