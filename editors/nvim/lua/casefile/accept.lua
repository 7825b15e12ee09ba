-- Accepts the actual output: the server works out the edit, and this applies it.
local files = require("casefile.files")
local say = require("casefile.say")
local server = require("casefile.server")

local M = {}

--- What the last edit did, in files.
local tally = { changed = 0, unsaved = 0 }

local function edited_uris(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    uris[#uris + 1] = change.textDocument and change.textDocument.uri
  end
  return uris
end

--- Left in a hidden buffer, the change would be seen by nobody.
local function save_and_unload(buf)
  vim.api.nvim_buf_call(buf, function()
    -- A formatter that trims spaces on saving would change the expectation.
    vim.cmd("silent noautocmd update")
  end)
  vim.bo[buf].buflisted = false
  vim.api.nvim_buf_delete(buf, { unload = true })
end

--- Neovim checks only the first file's version, takes 0 for none, and skips an edit silently.
local function check_versions(edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    local document = change.textDocument
    local buf = document and files.loaded_buffer(document.uri)
    if buf then
      local has_moved_on = vim.bo[buf].modified
      if type(document.version) == "number" then
        has_moved_on = document.version ~= vim.lsp.util.buf_versions[buf]
      end
      if has_moved_on then
        error(files.short_name(document.uri) .. " has changed; try again", 0)
      end
    end
  end
end

local function apply(edit, encoding)
  check_versions(edit)
  local uris = edited_uris(edit)
  local closed = vim.tbl_filter(function(uri)
    return not files.loaded_buffer(uri)
  end, uris)
  vim.lsp.util.apply_workspace_edit(edit, encoding)
  vim.iter(closed):map(vim.uri_to_bufnr):each(save_and_unload)
  tally = { changed = #uris, unsaved = #uris - #closed }
end

--- Handles `workspace/applyEdit`.
function M.apply_edit(_, params, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  local applied, reason = pcall(apply, params.edit, client.offset_encoding)
  if not applied then
    say.warn("%s", reason)
  end
  return { applied = applied, failureReason = reason }
end

local function announce(uri, part)
  if files.is_case(uri) then
    local saved = tally.unsaved > 0 and "; not saved yet" or " and saved it"
    return say.info("accepted %s%s%s", part and "part of " or "", files.short_name(uri), saved)
  end
  local cases = tally.changed == 1 and "1 case" or tally.changed .. " cases"
  local saved = tally.unsaved > 0 and ("; %d open and not saved yet"):format(tally.unsaved) or ""
  say.info("accepted %s%s", cases, saved)
end

--- @param uri string a case or folder
--- @param part table? the one failure or hunk to accept, as the server named it
function M.accept(uri, part)
  server.execute(vim.uri_to_fname(uri), "casefile.accept", { uri, part }, function(applied)
    if applied then
      announce(uri, part)
    end
  end)
end

return M
