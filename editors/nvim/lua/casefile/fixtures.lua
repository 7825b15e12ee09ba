-- Highlights a block in the language that Neovim would give a file named like its key.
local files = require("casefile.files")
local options = require("casefile.options")

local M = {}

local function is_wanted(source)
  return type(source) == "number"
    and options.get("highlight_fixtures")
    and (files.is_case(vim.api.nvim_buf_get_name(source)))
end

-- Injections are worked out again on each edit, and matching a name takes a while.
local filetypes = setmetatable({}, {
  __index = function(known, name)
    known[name] = vim.filetype.match({ filename = name, contents = { "" } }) or false
    return known[name]
  end,
})

--- The directive `(#casefile-fixture! @key @block)`.
function M.inject(match, _, source, directive, metadata)
  if not is_wanted(source) then
    return
  end
  local key, block = match[directive[2]][1], match[directive[3]][1]
  local name = vim.treesitter.get_node_text(key, source):gsub("^[\"'](.*)[\"']$", "%1")
  local first_row, _, last_row, last_column = block:range()
  if filetypes[name] and last_row > first_row then
    metadata["injection.language"] = vim.treesitter.language.get_lang(filetypes[name])
    metadata["injection.include-children"] = true
    -- The first row holds the block's `|`.
    metadata[directive[3]] = { range = { first_row + 1, 0, last_row, last_column } }
  end
end

function M.can_highlight()
  return vim.treesitter.language.add("yaml")
    and #vim.treesitter.query.get_files("yaml", "highlights") > 0
end

function M.start_highlighting(buf)
  if is_wanted(buf) and not vim.treesitter.highlighter.active[buf] and M.can_highlight() then
    vim.treesitter.start(buf, "yaml")
  end
end

return M
