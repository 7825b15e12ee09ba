-- A tab page with the case as it is, beside the case as accepting would leave it.
local files = require("casefile.files")
local say = require("casefile.say")
local scratch = require("casefile.scratch")
local server = require("casefile.server")

local M = {}

--- @type { uri: string, origin: integer, buffers: integer[] }?
local shown

--- @param uri string? close only if it shows this case
function M.close(uri)
  if not shown or (uri and uri ~= shown.uri) then
    return
  end
  local closing = shown
  shown = nil
  local was_inside = vim.list_contains(closing.buffers, vim.api.nvim_get_current_buf())
  vim.iter(closing.buffers):each(scratch.wipe)
  if was_inside and vim.api.nvim_win_is_valid(closing.origin) then
    vim.api.nvim_set_current_win(closing.origin)
  end
end

local function current_lines(uri)
  local buf = files.loaded_buffer(uri)
  return buf and vim.api.nvim_buf_get_lines(buf, 0, -1, true)
    or vim.fn.readfile(vim.uri_to_fname(uri))
end

local function show_side(uri, title, lines, hint)
  local buf = scratch.show(uri, title, lines)
  vim.bo[buf].filetype = "yaml"
  vim.wo[0][0].winbar = ("%s%%=%%#CasefileLabel#%s "):format(title, hint)
  vim.cmd.diffthis()
  vim.keymap.set("n", "q", M.close, { buffer = buf, nowait = true, desc = "Close the diff" })
  vim.keymap.set(
    "n",
    "a",
    "<Cmd>Casefile accept<CR>",
    { buffer = buf, nowait = true, desc = "Accept" }
  )
  return buf
end

function M.open(uri)
  server.request(vim.uri_to_fname(uri), "casefile/preview", { uri = uri }, function(preview)
    if not preview.text then
      return say.warn("%s", preview.reason)
    end
    M.close()
    local origin = vim.api.nvim_get_current_win()
    vim.cmd.tabnew()
    local expected = show_side(uri, "expected", current_lines(uri), "")
    vim.cmd("rightbelow vnew")
    local actual = show_side(uri, "actual", scratch.lines_of(preview.text), "a: accept  q: close")
    vim.cmd("silent! normal! ]c")
    shown = { uri = uri, origin = origin, buffers = { expected, actual } }
  end)
end

return M
