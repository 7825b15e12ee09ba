-- Shows our diagnostics below their lines: a mismatch as expected and actual, others as text.
--
-- This is a diagnostic handler, so it follows vim.diagnostic.enable() and `update_in_insert`.
local layout = require("casefile.layout")
local options = require("casefile.options")
local results = require("casefile.results")

local M = {}

local HANDLER = "casefile/virtual_lines"
local marks = vim.api.nvim_create_namespace("casefile.virtual_lines")

local function hunks_by_place(buf)
  local result = results.get(vim.uri_from_bufnr(buf))
  local hunks = {}
  for _, failure in ipairs(result and result.failures or {}) do
    for _, hunk in ipairs(failure.hunks or {}) do
      local start = hunk.range.start
      local place = table.concat({ failure.code, start.line, start.character }, ":")
      hunks[place] = vim.list_extend(hunks[place] or {}, { hunk })
    end
  end
  return hunks
end

local function text_width(buf)
  local width = vim.o.columns
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    local info = vim.fn.getwininfo(win)[1]
    width = math.min(width, info.width - info.textoff)
  end
  return width
end

local function last_row(diagnostic)
  local ends_at_line_start = diagnostic.end_col == 0 and diagnostic.end_lnum > diagnostic.lnum
  return diagnostic.end_lnum - (ends_at_line_start and 1 or 0)
end

local function show(_, buf, diagnostics)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return
  end
  local hunks, width = hunks_by_place(buf), text_width(buf)
  local lines_by_row = {}
  for _, diagnostic in ipairs(diagnostics) do
    local row = math.min(last_row(diagnostic), vim.api.nvim_buf_line_count(buf) - 1)
    local indent = #vim.api.nvim_buf_get_lines(buf, row, row + 1, true)[1]:match("^ *")
    local place = table.concat({ diagnostic.code or "", diagnostic.lnum, diagnostic.col }, ":")
    local here = hunks[place] or {}
    local lines = layout.lines(diagnostic, #here == 1 and here[1] or nil, indent, width)
    lines_by_row[row] = vim.list_extend(lines_by_row[row] or {}, lines)
  end
  for row, lines in pairs(lines_by_row) do
    vim.api.nvim_buf_set_extmark(buf, marks, row, 0, { virt_lines = lines })
  end
end

local function hide(namespace, buf)
  local is_ours = vim.diagnostic.get_namespace(namespace).opts[HANDLER]
  if is_ours and vim.api.nvim_buf_is_loaded(buf) then
    vim.api.nvim_buf_clear_namespace(buf, marks, 0, -1)
  end
end

function M.redraw(client_id, buf)
  vim.diagnostic.show(vim.lsp.diagnostic.get_namespace(client_id), buf)
end

--- Replaces the other inline displays, for this server's diagnostics only.
function M.take_over(client)
  if not options.get("virtual_lines") then
    return
  end
  -- A plain assignment would also turn the handler on for every other source.
  rawset(vim.diagnostic.handlers, HANDLER, { show = show, hide = hide })
  vim.diagnostic.config(
    { [HANDLER] = {}, virtual_text = false, virtual_lines = false },
    vim.lsp.diagnostic.get_namespace(client.id)
  )
  -- The lines are wrapped to the window's width.
  vim.api.nvim_create_autocmd({ "WinResized", "BufWinEnter" }, {
    group = vim.api.nvim_create_augroup("casefile.virtual_lines", {}),
    callback = vim.schedule_wrap(function()
      for _, buf in ipairs(vim.fn.tabpagebuflist()) do
        if vim.lsp.buf_is_attached(buf, client.id) then
          M.redraw(client.id, buf)
        end
      end
    end),
  })
end

return M
