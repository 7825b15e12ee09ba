-- Keeps the failures in one quickfix list of our own, and leaves the user's other lists alone.
local coalesce = require("casefile.coalesce")
local options = require("casefile.options")
local results = require("casefile.results")

local M = {}

local TITLE = "Casefile failures"
local list_id
local listed = {}

local function exists()
  return list_id ~= nil and vim.fn.getqflist({ id = list_id }).id == list_id
end

local function is_current()
  return exists() and vim.fn.getqflist({ id = 0 }).id == list_id
end

local function items_of(uri)
  local result, filename = results.get(uri), vim.uri_to_fname(uri)
  if not (result and results.is_failing(result)) then
    -- A mended case keeps its row until the next run, or :cnext would skip the row after it.
    local text = result and result.state or "no result"
    return { { filename = filename, text = text, valid = 0, user_data = uri } }
  end
  return vim.tbl_map(function(failure)
    return {
      filename = filename,
      lnum = failure.range.start.line + 1,
      col = failure.range.start.character + 1,
      text = failure.message,
      user_data = uri,
    }
  end, result.failures)
end

--- Where an old row is among the new ones, found by its case and its place in that case.
local function moved(row, old, new)
  local uri = old[row] and old[row].user_data
  local place, found = 0, 1
  for at = 1, math.min(row, #old) do
    place = place + (old[at].user_data == uri and 1 or 0)
  end
  for at, item in ipairs(new) do
    if place > 0 and item.user_data == uri then
      place, found = place - 1, at
    end
  end
  return found
end

--- @param from_top boolean? whether to select the first row, and not the one that was
local function update(from_top)
  local old = vim.fn.getqflist({ id = list_id, idx = 0, items = 0, winid = 0 })
  local row = is_current() and old.winid ~= 0 and vim.fn.line(".", old.winid)
  local items = vim.iter(listed):map(items_of):flatten():totable()
  local selected = from_top and 1 or moved(old.idx, old.items, items)
  vim.fn.setqflist({}, "r", { id = list_id, items = items, idx = selected })
  if row and not from_top then
    -- Setting the list moves the cursor, and the next :Casefile would act on another case.
    vim.api.nvim_win_set_cursor(old.winid, { moved(row, old.items, items), 0 })
  end
end

local function make_current()
  if not exists() then
    vim.fn.setqflist({}, " ", { title = TITLE, nr = "$" })
    list_id = vim.fn.getqflist({ id = 0 }).id
  end
  vim.cmd.chistory({
    count = vim.fn.getqflist({ id = list_id, nr = 0 }).nr,
    mods = { silent = true },
  })
end

local function open_window()
  local win = vim.api.nvim_get_current_win()
  local rows = vim.fn.getqflist({ size = 0 }).size
  vim.cmd("botright copen " .. math.max(math.min(rows, 10), 3))
  vim.wo[0][0].wrap = false
  vim.api.nvim_set_current_win(win)
end

--- Lists the cases that fail now.
--- @param how { select: boolean?, open: boolean?, from_top: boolean? }
--- whether to make it the current list, show its window, and go back to its first row
function M.fill(how)
  listed = results.failing()
  if #listed > 0 and how.select then
    make_current()
  end
  if exists() then
    update(how.from_top)
  end
  if
    how.open
    and is_current()
    and options.get("open_quickfix")
    and vim.fn.getcmdwintype() == ""
  then
    if #listed > 0 then
      open_window()
    else
      vim.cmd.cclose()
    end
  end
end

--- Brings the rows of the listed cases up to date.
M.follow = coalesce(function()
  if #listed > 0 and exists() then
    update()
  end
end)

--- The case on the cursor's row, in the quickfix window.
function M.uri_at_cursor()
  if vim.fn.win_gettype() == "quickfix" and is_current() then
    local item = vim.fn.getqflist({ idx = vim.fn.line("."), items = 0 }).items[1]
    return item and item.user_data
  end
end

return M
