-- :Casefile
local buffer = require("casefile.buffer")
local files = require("casefile.files")
local quickfix = require("casefile.quickfix")
local runs = require("casefile.runs")
local say = require("casefile.say")
local server = require("casefile.server")

local M = {}

--- The case or config that the user is looking at.
local function current_uri()
  return files.is_ours(0) and vim.uri_from_bufnr(0)
    or vim.b.casefile_uri
    or quickfix.uri_at_cursor()
end

local function current_project()
  local uri = current_uri()
  local path = uri and vim.uri_to_fname(uri) or files.path_of(0) or vim.fn.getcwd()
  return files.project_of(path) or (uri and vim.fs.dirname(path)) or vim.fn.getcwd()
end

local function on_one_case(module, action)
  return function(uris)
    local uri = uris[1] or current_uri()
    if uri then
      require(module)[action](uri)
    else
      say.warn("this is not a case; open one, or give its path")
    end
  end
end

local function run(uris)
  uris = #uris > 0 and uris or { current_uri() }
  if #uris > 0 then
    runs.run(uris)
  else
    runs.run_again()
  end
end

local function run_all()
  runs.run({ vim.uri_from_fname(current_project()) })
end

local function restart()
  local client = server.client()
  if client then
    client:stop()
  end
  local reason = buffer.connect_all()
  if reason then
    say.warn("%s", reason)
  end
end

local SUBCOMMANDS = {
  { name = "run", paths = math.huge, action = run },
  { name = "all", paths = 0, action = run_all },
  { name = "failed", paths = 0, action = runs.run_failed },
  { name = "accept", paths = 1, action = on_one_case("casefile.accept", "accept") },
  { name = "diff", paths = 1, action = on_one_case("casefile.diff", "open") },
  { name = "output", paths = 1, action = on_one_case("casefile.output", "open") },
  { name = "cancel", paths = math.huge, action = runs.cancel },
  { name = "restart", paths = 0, action = restart },
}

local NAMES = vim.tbl_map(function(subcommand)
  return subcommand.name
end, SUBCOMMANDS)

local function named(name)
  return vim.iter(SUBCOMMANDS):find(function(subcommand)
    return subcommand.name == name
  end)
end

--- Spelt as the name of its buffer would be: with the links among its folders resolved.
local function uri_of(word)
  local typed = word:match("^[%%#]") and vim.fn.expand(word) or word
  local path = vim.fs.abspath(vim.fs.normalize(typed))
  if vim.fn.bufloaded(path) == 1 then
    return vim.uri_from_bufnr(vim.fn.bufadd(path))
  elseif vim.fn.isdirectory(path) == 1 then
    return vim.uri_from_fname(vim.uv.fs_realpath(path))
  elseif vim.uv.fs_stat(path) then
    local folder = vim.uv.fs_realpath(vim.fs.dirname(path))
    return vim.uri_from_fname(vim.fs.joinpath(folder, vim.fs.basename(path)))
  end
end

--- @param words string[]
function M.execute(words)
  local subcommand = named(words[1] or "run")
  if not subcommand then
    return say.warn("expected one of %s", table.concat(NAMES, " "))
  end
  if #words - 1 > subcommand.paths then
    return say.warn("%s takes %s path", subcommand.name, subcommand.paths == 0 and "no" or "one")
  end
  local uris = {}
  for word in vim.iter(words):skip(1) do
    local uri = uri_of(word)
    if not uri then
      return say.warn("no such file or folder: %s", word)
    end
    table.insert(uris, uri)
  end
  -- After a crash, or once the server is installed, it must see the open buffers before it runs.
  local reason = subcommand.action ~= restart and buffer.connect_all()
  if reason then
    return say.warn("%s", reason)
  end
  subcommand.action(uris)
end

--- @param line string the command line up to the cursor
function M.complete(lead, line)
  local name = line:match("Cas%a*%s+(%S+)%s")
  if not name then
    return vim.tbl_filter(function(candidate)
      return vim.startswith(candidate, lead)
    end, NAMES)
  end
  local subcommand = named(name)
  if not subcommand or subcommand.paths == 0 then
    return {}
  end
  return vim
    .iter(vim.fn.getcompletion(lead, "file"))
    :filter(function(path)
      return files.is_case(path) or vim.fn.isdirectory(path) == 1
    end)
    :map(function(path)
      return vim.fn.escape(path, " ")
    end)
    :totable()
end

return M
