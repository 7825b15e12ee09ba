-- Passes what the server says to the parts that show it.
local accept = require("casefile.accept")
local coalesce = require("casefile.coalesce")
local diff = require("casefile.diff")
local files = require("casefile.files")
local highlights = require("casefile.highlights")
local lenses = require("casefile.lenses")
local output = require("casefile.output")
local quickfix = require("casefile.quickfix")
local results = require("casefile.results")
local runs = require("casefile.runs")
local say = require("casefile.say")
local server = require("casefile.server")
local virtual_lines = require("casefile.virtual_lines")

local M = {}

local redraw_status = coalesce(function()
  vim.cmd("redrawstatus!")
end)

local function on_result(_, result, context)
  result.uri = files.canonical(result.uri)
  results.record(result)
  local buf = files.loaded_buffer(result.uri)
  if buf then
    lenses.refresh(buf)
    virtual_lines.redraw(context.client_id, buf)
  end
  -- The diff must never show other output than accepting would write.
  diff.close(result.uri)
  output.follow(result)
  quickfix.follow()
  redraw_status()
  vim.api.nvim_exec_autocmds(
    "User",
    { pattern = "CasefileResult", data = result, modeline = false }
  )
end

M.methods = {
  ["casefile/result"] = on_result,
  ["window/showMessage"] = function(_, params)
    local is_bad = params.type <= vim.lsp.protocol.MessageType.Warning
    say[is_bad and "warn" or "info"]("%s", params.message)
  end,
  ["workspace/applyEdit"] = accept.apply_edit,
  ["workspace/codeLens/refresh"] = function()
    lenses.refresh_all()
    return vim.NIL
  end,
}

-- A lens or code action does the same as :Casefile.
M.commands = {
  ["casefile.run"] = function(command)
    runs.run(vim.tbl_map(files.canonical, command.arguments or {}))
  end,
  ["casefile.runFailed"] = runs.run_failed,
  ["casefile.accept"] = function(command)
    accept.accept(unpack(command.arguments))
  end,
  ["casefile.diff"] = function(command)
    diff.open(files.canonical(command.arguments[1]))
  end,
}

function M.on_init(client)
  highlights.define()
  lenses.take_over(client)
  virtual_lines.take_over(client)
end

function M.on_exit(client_id)
  vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(client_id))
  if not server.client() then
    results.clear()
    lenses.refresh_all()
  end
end

return M
