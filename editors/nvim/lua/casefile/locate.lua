-- Finds the server: the option, then PATH, then a project's .venv if the user trusts it.
local options = require("casefile.options")

local M = {}

local PROGRAM = "casefile-lsp"
local WINDOWS = vim.fn.has("win32") == 1

local function executable_in(folder)
  local path = vim.fn.exepath(vim.fs.joinpath(folder, PROGRAM))
  return path ~= "" and path or nil
end

local function from_option(cmd)
  cmd = type(cmd) == "string" and { cmd } or cmd
  local program = vim.fs.normalize(tostring(cmd[1]))
  if vim.fn.executable(program) == 0 then
    return nil, ("vim.g.casefile.cmd is not executable: %s"):format(program)
  end
  return { cmd = vim.list_extend({ program }, cmd, 2), source = "vim.g.casefile.cmd" }
end

local function from_path()
  for folder in vim.gsplit(vim.env.PATH or "", WINDOWS and ";" or ":") do
    -- A relative entry would let the open repository supply the program.
    local program = vim.fn.isabsolutepath(folder) == 1 and executable_in(folder)
    if program then
      return { cmd = { program }, source = "PATH" }
    end
  end
end

local function from_project(path)
  for folder in vim.fs.parents(vim.fs.joinpath(path, PROGRAM)) do
    local venv = vim.fs.joinpath(folder, ".venv")
    local program = executable_in(vim.fs.joinpath(venv, WINDOWS and "Scripts" or "bin"))
    if program then
      return { cmd = { program }, source = "the project", needs_trust = venv }
    end
  end
end

--- Looks, but asks nothing and runs nothing.
--- @return { cmd: string[], source: string, needs_trust: string? }? server
--- @return string? reason
function M.find(path)
  local cmd = options.get("cmd")
  if cmd then
    return from_option(cmd)
  end
  local server = from_path() or from_project(path)
  if server then
    return server
  end
  return nil, PROGRAM .. " is not on PATH; see :help casefile-server"
end

--- Trust is in the folder, as the script in it only imports the code beside it.
local function is_trusted(venv)
  -- Neovim's question does not say who asks; on 0.12 it even speaks of 'exrc'.
  vim.api.nvim_echo({ { "casefile: this project has its own " .. PROGRAM } }, false, {})
  local answer = vim.secure.read(venv)
  vim.cmd.redraw()
  return answer
end

--- The command to start, after asking for trust where that is needed.
--- @return string[]? cmd
--- @return string? reason
function M.command(path)
  local server, reason = M.find(path)
  if not server then
    return nil, reason
  end
  if server.needs_trust and not is_trusted(server.needs_trust) then
    return nil, "the server in .venv is not trusted; see :help casefile-trust"
  end
  return server.cmd
end

return M
