-- Which files are ours, and which project they belong to.
local M = {}

local CONFIG = "casefile.yaml"

M.patterns = { "*.case.yaml", "*.case.yml", CONFIG }

function M.is_case(path)
  return path:match("%.case%.ya?ml$") ~= nil
end

--- The buffer's path, unless it is a scratch buffer or a URL such as fugitive://.
function M.path_of(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  if name ~= "" and vim.bo[buf].buftype == "" and not name:match("^%a[%w+.-]+://") then
    return name
  end
end

function M.is_ours(buf)
  local path = vim.api.nvim_buf_is_loaded(buf) and M.path_of(buf)
  return path and (M.is_case(path) or vim.fs.basename(path) == CONFIG) or false
end

--- The repository around a path, or else the folder of its config.
function M.project_of(path)
  return vim.fs.root(path, ".git") or vim.fs.root(path, CONFIG)
end

--- The loaded buffer of a URI. Unlike vim.uri_to_bufnr(), this creates none.
function M.loaded_buffer(uri)
  local path = vim.uri_to_fname(uri)
  return vim.fn.bufloaded(path) == 1 and vim.fn.bufadd(path) or nil
end

--- One spelling for each file, as the server and Neovim escape different characters.
function M.canonical(uri)
  return vim.uri_from_fname(vim.uri_to_fname(uri))
end

function M.short_name(uri)
  return vim.fs.basename(vim.uri_to_fname(uri))
end

return M
