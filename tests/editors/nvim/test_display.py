"""Diagnostics, virtual lines, lenses and hover."""

from tests.editors.nvim.cases import FAILING, MISMATCH, MISSPELT, PASSING

SIDES = [(6, "  └ expected too"), (6, "    actual   two")]


def choose(nvim, title):
    """Answers the next menu."""
    nvim.lua(
        """
        local title = ...
        vim.ui.select = function(items, options, on_choice)
          on_choice(vim.iter(items):find(function(item)
            return options.format_item(item):find(title, 1, true)
          end))
        end
        """,
        title,
    )


def test_a_malformed_case_shows_its_whole_message_in_a_narrow_window(nvim, write):
    nvim.command("set columns=40")
    nvim.open(write("a.case.yaml", MISSPELT))
    nvim.until(nvim.diagnostics, [(1, "misspelt-key")])
    lines = [text for _, text in nvim.virtual_lines()]
    assert "".join(line[2:] for line in lines) == nvim.get("vim.diagnostic.get(0)[1].message")
    assert max(map(len, lines)) <= 40
    nvim.command("1s/stdot/stdout/")
    nvim.until(nvim.virtual_lines, [])


def test_a_mismatch_follows_edits(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    nvim.until(nvim.virtual_lines, SIDES)
    nvim.keys("ggO# A comment.<Esc>")
    nvim.until(nvim.diagnostics, [(7, "stdout-mismatch")])
    nvim.until(nvim.virtual_lines, [(7, text) for _, text in SIDES])
    nvim.command("7s/too/two/")
    nvim.until(nvim.virtual_lines, [])
    nvim.until_in(nvim.lens, "assed")


def test_extra_lines_are_shown_in_full(nvim, write):
    nvim.open(write("a.case.yaml", 'stdin: "a\\nb\\nc\\n"\nstdout: |\n  a\n'))
    nvim.casefile("run", says="1 failed")
    nvim.until(lambda: nvim.virtual_lines()[1:], [(3, "    actual   b"), (3, "             c")])
    assert "after this line" in nvim.virtual_lines()[0][1]


def test_the_users_diagnostic_display_is_neither_changed_nor_repeated(nvim, write):
    nvim.lua("vim.diagnostic.config({ virtual_text = true, virtual_lines = true })")
    before = nvim.get("vim.inspect(vim.diagnostic.config())")
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    nvim.until(nvim.virtual_lines, SIDES)
    marks = nvim.get("vim.api.nvim_buf_get_extmarks(0, -1, { 1, 0 }, -1, { details = true })")
    assert sum("virt_text" in mark[3] or "virt_lines" in mark[3] for mark in marks) == 1
    assert nvim.get("vim.inspect(vim.diagnostic.config())") == before

    other = [{"lnum": 1, "col": 0, "message": "From another tool."}]
    nvim.lua("vim.diagnostic.set(vim.api.nvim_create_namespace('other'), 0, ...)", other)
    assert nvim.virtual_lines() == SIDES
    nvim.lua("vim.diagnostic.enable(false)")
    assert nvim.virtual_lines() == []


def test_the_displays_can_be_turned_off(nvim, write):
    nvim.configure(virtual_lines=False, lenses=False, open_quickfix=False)
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("all", says="1 failed")
    nvim.until(nvim.diagnostics, MISMATCH)
    assert (nvim.virtual_lines(), nvim.lens(), nvim.get("vim.fn.winnr('$')")) == ([], "", 1)


def test_the_lens_runs_and_stays_fresh(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.until_in(nvim.lens, "Run")
    nvim.lua("vim.lsp.codelens.run()")
    nvim.until_in(nvim.lens, "Accept")
    nvim.command("3s/two/2/")
    nvim.until_in(lambda: nvim.lens().lower(), "stale")
    assert "Accept" not in nvim.lens()


def test_code_actions_run_and_accept(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    choose(nvim, "Run")
    nvim.keys("gra")
    nvim.until(nvim.diagnostics, MISMATCH)
    choose(nvim, "Accept")
    nvim.keys("6Gwgra")
    nvim.until(nvim.text, PASSING)


def test_a_code_action_accepts_one_difference(nvim, write):
    nvim.open(write("a.case.yaml", 'stdin: "1\\n-\\n2\\n"\nstdout: |\n  8\n  -\n  9\n'))
    nvim.casefile("run", says="1 failed")
    choose(nvim, "Accept only")
    nvim.keys("3Ggra")
    nvim.until_in(nvim.messages, "casefile: accepted part of a.case.yaml; not saved yet")
    assert nvim.text().endswith("  1\n  -\n  9\n")


def test_a_result_raises_an_event(nvim, write):
    nvim.lua("""
        _G.states = {}
        vim.api.nvim_create_autocmd("User", {
          pattern = "CasefileResult",
          callback = function(event) table.insert(_G.states, event.data.state) end,
        })
    """)
    nvim.open(write("a.case.yaml", PASSING))
    nvim.casefile("run", says="1 passed")
    assert nvim.get("_G.states") == ["running", "passed"]


def test_hover_shows_the_diff(nvim, write):
    nvim.open(write("a.case.yaml", FAILING))
    nvim.casefile("run", says="1 failed")
    nvim.keys("6G$K")
    nvim.until(lambda: nvim.get("vim.fn.winnr('$')"), 2)
    nvim.command("wincmd w")
    assert "- too\n+ two\n" in nvim.text()
