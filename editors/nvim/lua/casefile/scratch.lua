-- Read-only buffers that show something about a case.
local files = require("casefile.files")

local M = {}

local BOM = "\239\187\191"

function M.fill(buf, lines)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].modifiable = false
end

--- Shows lines in the current, new buffer. :Casefile there acts on the case.
function M.show(uri, title, lines)
  local buf = vim.api.nvim_get_current_buf()
  vim.cmd("setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodeline")
  vim.api.nvim_buf_set_name(buf, ("casefile://%s/%s"):format(title, files.short_name(uri)))
  vim.b[buf].casefile_uri = uri
  M.fill(buf, lines)
  return buf
end

function M.lines_of(text)
  return vim.split(text:gsub("^" .. BOM, ""):gsub("\r?\n$", ""), "\r?\n")
end

function M.wipe(buf)
  if buf and vim.api.nvim_buf_is_valid(buf) then
    vim.api.nvim_buf_delete(buf, { force = true })
  end
end

return M
