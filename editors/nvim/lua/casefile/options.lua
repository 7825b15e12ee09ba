-- Reads vim.g.casefile at each use, so a change takes effect without a restart.
local M = {}

local OPTIONS = {
  cmd = { types = { "string", "table" } },
  run_on_save = { types = { "boolean" }, default = false },
  open_quickfix = { types = { "boolean" }, default = true },
  lenses = { types = { "boolean" }, default = true },
  virtual_lines = { types = { "boolean" }, default = true },
  highlight_fixtures = { types = { "boolean" }, default = true },
}

local function given()
  local options = vim.g.casefile
  return type(options) == "table" and options or {}
end

local function is_valid(name, value)
  return vim.list_contains(OPTIONS[name].types, type(value))
end

function M.get(name)
  local value = given()[name]
  if is_valid(name, value) then
    return value
  end
  return OPTIONS[name].default
end

--- @return string[]
function M.problems()
  if vim.g.casefile ~= nil and type(vim.g.casefile) ~= "table" then
    return { "vim.g.casefile must be a table" }
  end
  local problems = {}
  for name, value in vim.spairs(given()) do
    if not OPTIONS[name] then
      table.insert(problems, ("vim.g.casefile.%s is not an option"):format(name))
    elseif not is_valid(name, value) then
      local types = table.concat(OPTIONS[name].types, " or a ")
      table.insert(problems, ("vim.g.casefile.%s must be a %s"):format(name, types))
    end
  end
  return problems
end

return M
