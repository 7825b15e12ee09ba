-- Connects the buffer of a case or config to the server.
local files = require("casefile.files")
local fixtures = require("casefile.fixtures")
local lenses = require("casefile.lenses")
local options = require("casefile.options")
local say = require("casefile.say")
local server = require("casefile.server")

local M = {}

local group = vim.api.nvim_create_augroup("casefile.buffer", {})
local given_up = {}

local function detach(buf)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  local client = server.client()
  if client and vim.lsp.buf_is_attached(buf, client.id) then
    vim.lsp.buf_detach_client(buf, client.id)
  end
  lenses.refresh(buf)
end

local function watch(buf)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      buffer = buf,
      callback = function()
        callback(buf)
      end,
    })
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  on("BufFilePre", detach)
  on({ "LspAttach", "LspDetach", "LspNotify" }, vim.schedule_wrap(lenses.refresh))
  on({ "BufWinEnter", "CursorMoved", "CursorMovedI" }, lenses.reveal)
  on("BufWritePost", function()
    if options.get("run_on_save") and files.is_case(vim.api.nvim_buf_get_name(buf)) then
      require("casefile.runs").run_after_save(vim.uri_from_bufnr(buf))
    end
  end)
end

--- @return string? reason why there is no server
function M.connect(buf)
  return server.when_ready(vim.api.nvim_buf_get_name(buf), function(client)
    if files.is_ours(buf) and not vim.lsp.buf_is_attached(buf, client.id) then
      watch(buf)
      vim.lsp.buf_attach_client(buf, client.id)
    end
  end)
end

--- For a file that was just opened. Complains, or asks for trust, once for each project.
function M.attach(buf)
  fixtures.start_highlighting(buf)
  local project = files.project_of(vim.api.nvim_buf_get_name(buf)) or ""
  if given_up[project] and not server.client() then
    return
  end
  local reason = M.connect(buf)
  if reason and not vim.list_contains(vim.tbl_values(given_up), reason) then
    say.warn("%s", reason)
  end
  given_up[project] = reason
end

--- @return string? reason why there is no server
function M.connect_all()
  for buf in vim.iter(vim.api.nvim_list_bufs()):filter(files.is_ours) do
    local reason = M.connect(buf)
    if reason then
      return reason
    end
  end
end

return M
