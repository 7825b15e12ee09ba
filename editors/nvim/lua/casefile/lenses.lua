-- Draws the server's lenses above the first line.
--
-- Neovim's own display does not do here: 0.11 puts lenses after the text, where a long first line
-- pushes them off the screen, and 0.12 ignores the server's refreshes once the buffer was edited.
local options = require("casefile.options")
local results = require("casefile.results")
local server = require("casefile.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("casefile.lenses")
local IS_0_12 = vim.fn.has("nvim-0.12") == 1
local STATE_GROUPS =
  { passed = "CasefilePassed", failed = "CasefileFailed", error = "CasefileFailed" }

--- A window shows a line above the first one only when scrolled up to it, and `gg` does not.
function M.reveal(buf)
  if #vim.api.nvim_buf_get_extmarks(buf, namespace, 0, -1, { limit = 1 }) == 0 then
    return
  end
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.api.nvim_win_call(win, function()
      local view = vim.fn.winsaveview()
      local has_room = vim.fn.winline() < vim.fn.winheight(0)
      if view.topline == 1 and view.topfill == 0 and has_room then
        vim.fn.winrestview({ topfill = 1 })
      end
    end)
  end
end

local function draw(buf, lenses)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  if #lenses == 0 or not options.get("lenses") then
    return
  end
  if IS_0_12 then
    -- The user may have turned on Neovim's own display, at any time.
    vim.lsp.codelens.enable(false, { bufnr = buf })
  end
  local result = results.get(vim.uri_from_bufnr(buf))
  local chunks = {}
  for index, lens in ipairs(lenses) do
    local group = index == 1 and result and STATE_GROUPS[result.state] or "CasefileLens"
    vim.list_extend(chunks, { { lens.command.title, group }, { " | ", "LspCodeLensSeparator" } })
  end
  table.remove(chunks)
  vim.api.nvim_buf_set_extmark(buf, namespace, 0, 0, {
    virt_lines = { chunks },
    virt_lines_above = true,
    right_gravity = false,
  })
  M.reveal(buf)
end

function M.refresh(buf)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return
  end
  local client = server.client()
  if not (client and vim.lsp.buf_is_attached(buf, client.id)) then
    return draw(buf, {})
  end
  local params = { textDocument = { uri = vim.uri_from_bufnr(buf) } }
  client:request("textDocument/codeLens", params, function(_, lenses)
    if vim.api.nvim_buf_is_loaded(buf) and vim.lsp.buf_is_attached(buf, client.id) then
      draw(buf, lenses or {})
      if not IS_0_12 then
        -- This is where vim.lsp.codelens.run() looks.
        vim.lsp.codelens.save(lenses or {}, buf, client.id)
      end
    end
  end, buf)
end

function M.refresh_all()
  vim.iter(vim.api.nvim_list_bufs()):each(M.refresh)
end

--- Keeps a user's vim.lsp.codelens.refresh() from drawing the lenses a second time on 0.11.
function M.take_over(client)
  if not IS_0_12 and options.get("lenses") then
    client.server_capabilities.codeLensProvider = nil
  end
end

return M
