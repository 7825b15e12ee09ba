local files = require("casefile.files")
local fixtures = require("casefile.fixtures")
local locate = require("casefile.locate")
local options = require("casefile.options")
local server = require("casefile.server")

local M = {}

local health = vim.health

local function check_options()
  health.start("Options")
  local problems = options.problems()
  for _, problem in ipairs(problems) do
    health.error(problem, "See :help casefile-options")
  end
  if #problems == 0 then
    health.ok("vim.g.casefile is " .. (vim.g.casefile and "valid" or "not set; the defaults apply"))
  end
end

local function check_server()
  health.start("Server")
  local client = server.client()
  if client then
    local version = vim.tbl_get(client, "server_info", "version") or "unknown"
    return health.ok(
      ("running: %s (version %s)"):format(table.concat(client.config.cmd, " "), version)
    )
  end
  local open = vim.iter(vim.api.nvim_list_bufs()):find(files.is_ours)
  local found, reason = locate.find(open and files.path_of(open) or vim.fn.getcwd())
  if not found then
    health.error(reason)
  elseif found.needs_trust then
    health.warn(
      ("%s starts only if you trust %s"):format(found.cmd[1], found.needs_trust),
      "See :help casefile-trust"
    )
  elseif open then
    health.error(("%s, from %s, is not running"):format(found.cmd[1], found.source), {
      "Run :Casefile restart",
      "Its errors are in " .. vim.lsp.log.get_filename(),
    })
  else
    health.ok(("%s, from %s, starts when you open a case"):format(found.cmd[1], found.source))
  end
end

local function check_highlighting()
  health.start("Fixture highlighting")
  if not options.get("highlight_fixtures") then
    health.info("turned off by vim.g.casefile.highlight_fixtures")
  elseif fixtures.can_highlight() then
    health.ok("tree-sitter can highlight YAML; a fixture also needs its own language's parser")
  else
    health.warn(
      "no tree-sitter parser and highlights for YAML",
      "Optional: see :help casefile-fixtures"
    )
  end
end

function M.check()
  check_options()
  check_server()
  check_highlighting()
end

return M
