-- Starts the one server that all projects share, and sends it requests.
local files = require("casefile.files")
local locate = require("casefile.locate")
local options = require("casefile.options")
local say = require("casefile.say")

local M = {}

local NAME = "casefile"
local starting_id
local waiting = {}

--- The server, once it is ready.
--- @return vim.lsp.Client?
function M.client()
  return vim.iter(vim.lsp.get_clients({ name = NAME })):find(function(client)
    return not client:is_stopped()
  end)
end

local function release_waiting(client)
  local callbacks = waiting
  starting_id, waiting = nil, {}
  for _, callback in ipairs(client and callbacks or {}) do
    callback(client)
  end
end

local function on_exit(_, _, id)
  if id == starting_id then
    release_waiting()
  end
  require("casefile.handlers").on_exit(id)
end

--- Our callbacks, then the user's one or several.
local function chain(ours, users)
  return vim.list_extend(ours, type(users) == "table" and users or { users })
end

local function config(cmd, path)
  local handlers = require("casefile.handlers")
  -- The user's vim.lsp.config("*") carries the capabilities of a completion plugin.
  local users = vim.lsp.config[NAME] or vim.lsp.config["*"]
  return vim.tbl_deep_extend("force", users, {
    name = NAME,
    cmd = cmd,
    root_dir = files.project_of(path),
    init_options = { results = true, diffCommand = "casefile.diff", inlayHints = false },
    capabilities = {
      general = { positionEncodings = { "utf-8" } },
      workspace = { codeLens = { refreshSupport = true } },
    },
    handlers = handlers.methods,
    commands = handlers.commands,
    on_init = chain({ handlers.on_init, release_waiting }, users.on_init),
    on_exit = chain({ vim.schedule_wrap(on_exit) }, users.on_exit),
  })
end

local function add_project(client, path)
  local root = files.project_of(path)
  local folders = client.workspace_folders or {}
  local is_known = vim.iter(folders):any(function(folder)
    return folder.name == root
  end)
  if is_known or not root then
    return
  end
  local folder = { name = root, uri = vim.uri_from_fname(root) }
  client.workspace_folders = vim.list_extend(folders, { folder })
  client:notify("workspace/didChangeWorkspaceFolders", {
    event = { added = { folder }, removed = {} },
  })
end

--- @return string? reason why it did not start
local function start(path)
  local cmd, reason = locate.command(path)
  if not cmd then
    return reason
  end
  for _, problem in ipairs(options.problems()) do
    say.warn("%s", problem)
  end
  starting_id = vim.lsp.start(config(cmd, path), { attach = false, silent = true })
  return not starting_id and ("could not start %s"):format(cmd[1]) or nil
end

--- Calls back when the server is ready, starting it if need be.
--- @param path string a file or folder of the project at hand
--- @param callback fun(client: vim.lsp.Client)
--- @return string? reason why there is no server
function M.when_ready(path, callback)
  local function ready(client)
    add_project(client, path)
    callback(client)
  end
  local client = M.client()
  if client then
    ready(client)
    return
  end
  -- Events go on while Neovim asks about trust, so only the first to wait may start the server.
  table.insert(waiting, ready)
  local reason = #waiting == 1 and start(path) or nil
  if reason then
    release_waiting()
  end
  return reason
end

--- Sends a request about a file or folder, and reports a failure to the user.
--- @param on_result fun(result: any)
function M.request(path, method, params, on_result)
  local reason = M.when_ready(path, function(client)
    -- Naming no buffer makes Neovim first send the pending edits of all of them.
    client:request(method, params, function(err, result)
      if err then
        say.warn("%s", err.message)
      else
        on_result(result)
      end
    end)
  end)
  if reason then
    say.warn("%s", reason)
  end
end

function M.execute(path, command, arguments, on_result)
  local params = { command = command, arguments = arguments }
  M.request(path, "workspace/executeCommand", params, on_result)
end

return M
