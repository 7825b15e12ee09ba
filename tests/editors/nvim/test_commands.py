""":Casefile and its mappings."""

from tests.editors.nvim.cases import FAILING, HANGING, MISMATCH, MISSPELT, PASSING


def test_run_uses_unsaved_text(nvim, write):
    nvim.open(write("a.case.yaml", PASSING))
    nvim.command("6s/two/too/")
    nvim.casefile("run", says="1 failed")
    nvim.until(nvim.diagnostics, MISMATCH)
    assert nvim.quickfix() == [("a.case.yaml", 6)]
    assert nvim.get("vim.fn.winnr('$')") == 1


def test_run_waits_for_a_server_that_is_starting(nvim, write):
    write("a.case.yaml", PASSING)
    nvim.command("edit a.case.yaml | 6s/two/too/ | Casefile run")
    nvim.until(nvim.messages, ["casefile: 1 failed"])


def test_run_takes_paths_and_repeats_them_from_another_file(nvim, write):
    write("some dir/a.case.yaml", PASSING)
    write("b.case.yaml", PASSING)
    write("c.case.yaml", FAILING)
    nvim.casefile("run", says="this is not a case, and nothing has run yet; try :Casefile all")
    nvim.casefile(r"run some\ dir b.case.yaml", says="2 passed")
    write("b.case.yaml", FAILING)
    nvim.casefile("run", says="1 failed, 1 passed")


def test_run_finds_the_buffer_behind_a_linked_folder(nvim, write, project):
    nvim.open(write("real/a.case.yaml", PASSING))
    (project / "link").symlink_to("real")
    nvim.command("6s/two/too/")
    for path in ("link", "link/a.case.yaml", "%"):
        nvim.casefile(f"run {path}", says="1 failed")


def test_all_lists_failures_of_files_that_are_not_open(nvim, write):
    write("a.case.yaml", PASSING)
    write("deep/b.case.yaml", FAILING)
    write("deep/c.case.yaml", MISSPELT)
    nvim.command("edit main.c")
    nvim.casefile("all", says="1 failed, 1 error, 1 passed")
    assert nvim.quickfix() == [("b.case.yaml", 6), ("c.case.yaml", 1)]
    assert nvim.get("vim.fn.getqflist({ winid = 0 }).winid") != 0
    assert nvim.get("vim.fn.bufname()") == "main.c"
    nvim.command("cfirst")
    nvim.until_in(nvim.virtual_lines, (6, "    actual   two"))


def test_all_says_when_there_are_no_cases(nvim):
    nvim.casefile("all", says="no cases found")


def test_failed_runs_only_the_failures_and_closes_the_list_when_they_pass(nvim, write):
    write("a.case.yaml", PASSING)
    write("b.case.yaml", FAILING)
    nvim.casefile("all", says="1 failed, 1 passed")
    write("b.case.yaml", PASSING)
    nvim.casefile("failed", says="1 passed")
    assert nvim.quickfix() == []
    assert nvim.get("vim.fn.winnr('$')") == 1
    nvim.casefile("failed", says="no failed cases")


def test_accept_edits_the_buffer_and_one_undo_takes_it_back(nvim, write):
    path = write("a.case.yaml", FAILING)
    nvim.open(path)
    nvim.casefile("run", says="1 failed")
    nvim.casefile("accept", says="accepted a.case.yaml; not saved yet")
    assert (nvim.text(), path.read_text()) == (PASSING, FAILING)
    nvim.until(nvim.status, "1 passed")
    nvim.keys("u")
    nvim.until(nvim.diagnostics, MISMATCH)


def test_accept_never_lands_on_text_that_has_moved_on(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    accept = "{ command = 'casefile.accept', arguments = { vim.uri_from_bufnr(0) } }"
    nvim.command(
        f"lua vim.lsp.get_clients()[1]:request('workspace/executeCommand', {accept}, function() end);"
        "vim.uv.sleep(1000); vim.fn.append(0, { '# one', '# two' })"
    )
    nvim.until_in(nvim.messages, "casefile: a.case.yaml has changed; try again")
    assert nvim.text() == f"# one\n# two\n{FAILING}"


def test_accept_in_a_file_without_a_last_newline(nvim, write):
    path = write("a.case.yaml", "command: [printf, 'new\\n\\n']\nstdout: old")
    nvim.casefile("run a.case.yaml", says="1 failed")
    nvim.casefile("accept a.case.yaml", says="accepted a.case.yaml and saved it")
    assert path.read_text().endswith('stdout: "new\\n\\n"\n')


def test_accept_in_the_quickfix_window_saves_a_file_that_is_not_open(nvim, write):
    paths = [write(f"{name}.case.yaml", FAILING) for name in "abc"]
    nvim.casefile("all", says="3 failed")
    nvim.command("copen | 2")
    nvim.casefile("accept", says="accepted b.case.yaml and saved it")
    assert [path.read_text() for path in paths] == [FAILING, PASSING, FAILING]
    nvim.until(nvim.quickfix, [("a.case.yaml", 6), ("b.case.yaml", 0), ("c.case.yaml", 6)])
    assert nvim.get("vim.fn.line('.')") == 2


def test_cnext_after_accepting_goes_to_the_next_failure(nvim, write):
    for name in "abc":
        write(f"{name}.case.yaml", FAILING)
    nvim.casefile("all", says="3 failed")
    nvim.command("cfirst")
    nvim.casefile("accept", says="accepted a.case.yaml; not saved yet")
    nvim.until_in(nvim.quickfix, ("a.case.yaml", 0))
    nvim.command("cnext")
    assert nvim.get("vim.fn.expand('%:t')") == "b.case.yaml"


def test_accept_of_a_folder_keeps_line_ends(nvim, write):
    closed = write("closed.case.yaml", FAILING.replace("\n", "\r\n"))
    nvim.open(write("open.case.yaml", FAILING))
    nvim.casefile("all", says="2 failed")
    nvim.casefile("accept .", says="accepted 2 cases; 1 open and not saved yet")
    assert nvim.text() == PASSING
    assert closed.read_bytes() == PASSING.replace("\n", "\r\n").encode()


def test_diff_shows_both_sides_and_accepts(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    nvim.command("Casefile diff")
    nvim.until(nvim.text, PASSING)
    nvim.command("wincmd h")
    assert (nvim.text(), nvim.get("vim.wo.diff")) == (FAILING, True)
    nvim.keys("a")
    nvim.until(lambda: nvim.get("vim.fn.tabpagenr('$')"), 1)
    assert (nvim.text(), nvim.get("vim.wo.diff")) == (PASSING, False)


def test_diff_of_a_file_that_is_not_open_closes_with_q(nvim, write):
    path = write("a.case.yaml", FAILING)
    nvim.casefile("all", says="1 failed")
    nvim.command("Casefile diff a.case.yaml")
    nvim.until(nvim.text, PASSING)
    nvim.keys("q")
    assert (nvim.get("vim.fn.tabpagenr('$')"), path.read_text()) == (1, FAILING)


def test_diff_and_accept_say_why_they_cannot(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    for subcommand in ("diff", "accept"):
        nvim.lua("_G.notifications = {}")
        nvim.command(f"Casefile {subcommand}")
        nvim.until(lambda: len(nvim.messages()), 1)
        assert "run" in nvim.messages()[0].lower()
    assert nvim.text() == FAILING


def test_output_shows_what_the_program_printed(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("output", says="a.case.yaml has not run yet")
    nvim.casefile("run", says="1 failed")
    nvim.command("Casefile output")
    assert nvim.get("vim.bo.buftype") == "nofile"
    assert "one\ntwo\n" in nvim.text()
    nvim.command("wincmd p | 3s/two/three/ | wincmd p")
    nvim.casefile("run", says="1 failed")
    assert "one\nthree\n" in nvim.text()


def test_cancel_stops_a_run(nvim, write):
    nvim.open(write("a.case.yaml", HANGING))
    nvim.casefile("cancel", says="nothing is running")
    nvim.command("Casefile run")
    nvim.until_in(nvim.lens, "Cancel")
    assert nvim.status() == "1 running"
    nvim.casefile("cancel", says="1 cancelled")
    nvim.until(lambda: "Cancel" in nvim.lens(), False)


def test_saving_runs_only_when_asked_and_leaves_the_quickfix_list(nvim, write, project):
    trace = project / "runs"
    nvim.open(write("a.case.yaml", f"command: [sh, -c, 'cat >> {trace}']\nstdin: A\nstdout: x\n"))
    nvim.lua("vim.fn.setqflist({ { filename = 'main.c', lnum = 3 } })")
    nvim.command("write")
    nvim.configure(run_on_save=True)
    nvim.command("2s/A/B/ | write")
    nvim.until(nvim.status, "1 failed")
    assert trace.read_text() == "B"
    assert nvim.quickfix() == [("main.c", 3)]


def test_plug_mappings(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.keys("<Plug>(casefile-run)")
    nvim.until(nvim.diagnostics, MISMATCH)
    nvim.keys("<Plug>(casefile-accept)")
    nvim.until(nvim.text, PASSING)


def test_completion(nvim, write):
    write("a.case.yaml", PASSING)
    write("a.txt", "")
    write("a dir/b.case.yaml", PASSING)

    def complete(line):
        return nvim.lua("return vim.fn.getcompletion(..., 'cmdline')", line)

    assert complete("Casefile a") == ["all", "accept"]
    assert complete("Casefile run a") == ["a\\ dir/", "a.case.yaml"]
    assert complete("Casefile run a\\ dir/") == ["a\\ dir/b.case.yaml"]
    assert complete("Casefile all ") == []


def test_wrong_usage_is_explained(nvim):
    nvim.casefile("rnu", says="expected one of run all failed accept diff output cancel restart")
    nvim.casefile("run nowhere", says="no such file or folder: nowhere")
    nvim.casefile("all .", says="all takes no path")
    nvim.casefile("accept", says="this is not a case; open one, or give its path")
