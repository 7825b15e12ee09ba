"""Fixture highlighting, with the tree-sitter parsers that come with Helix."""

import pytest

from tests.editors.tools import missing, require

CASE = """\
a.lua: |-
  local open = [[
"b.py": |
  def f(): pass
c.rs: |
  fn no_parser() {}
stdout: |
  local text
after:
  d.c: | # A comment.
    return 1;
"""


@pytest.fixture
def parsers(nvim):
    """Neovim has parsers for Lua and C, but none for YAML."""
    grammars = require("hx", "helix").parents[1] / "libexec/helix/runtime/grammars"
    if not grammars.is_dir():
        missing("Helix with its grammars")
    folder = nvim.get("vim.fn.tempname()")
    nvim.lua(
        """
        local grammars, folder = ...
        for _, language in ipairs({ "yaml", "python" }) do
          vim.treesitter.language.add(language, { path = grammars .. "/" .. language .. ".so" })
        end
        vim.fn.mkdir(folder .. "/queries/yaml", "p")
        vim.fn.writefile({ "(block_scalar) @string" }, folder .. "/queries/yaml/highlights.scm")
        vim.opt.runtimepath:append(folder)
        """,
        str(grammars),
        folder,
    )


def languages(nvim):
    """The language at the end of each line."""
    return nvim.lua("""
        local parser = vim.treesitter.get_parser(0)
        parser:parse(true)
        return vim.iter(ipairs(vim.fn.getline(1, "$"))):map(function(number, line)
          return parser:language_for_range({ number - 1, #line - 1, number - 1, #line }):lang()
        end):totable()
    """)


@pytest.mark.usefixtures("parsers")
def test_each_fixture_gets_its_language_and_nothing_leaks(nvim, write):
    nvim.open(write("a.case.yaml", CASE))
    injected = {at: name for at, name in enumerate(languages(nvim), 1) if name != "yaml"}
    assert injected == {2: "lua", 4: "python", 11: "c"}
    captures = nvim.get("vim.treesitter.get_captures_at_pos(0, 1, 2)")
    assert ("lua", "keyword") in [(each["lang"], each["capture"]) for each in captures]


@pytest.mark.usefixtures("parsers")
def test_other_yaml_files_are_left_alone(nvim, write):
    nvim.open(write("a.case.yaml", CASE))
    nvim.command(f"edit {write('other.yaml', CASE)}")
    assert not nvim.get("vim.b.ts_highlight")
    assert set(languages(nvim)) == {"yaml"}


@pytest.mark.usefixtures("parsers")
def test_it_can_be_turned_off(nvim, write):
    nvim.configure(highlight_fixtures=False)
    nvim.open(write("a.case.yaml", CASE))
    assert set(languages(nvim)) == {"yaml"}


def test_without_a_yaml_parser_the_usual_syntax_stays(nvim, write):
    nvim.open(write("a.case.yaml", CASE))
    assert nvim.get("vim.bo.syntax") == "yaml"
