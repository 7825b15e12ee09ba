-- A split with what the program printed in a case's last run.
local files = require("casefile.files")
local results = require("casefile.results")
local say = require("casefile.say")
local scratch = require("casefile.scratch")

local M = {}

local shown

function M.open(uri)
  local result = results.get(uri)
  if not result then
    return say.warn("%s has not run yet", files.short_name(uri))
  end
  if (result.output or "") == "" then
    return say.info("the last run printed nothing")
  end
  local lines = scratch.lines_of(result.output)
  scratch.wipe(shown)
  vim.cmd(("botright %dnew"):format(math.max(math.min(#lines, 15), 3)))
  shown = scratch.show(uri, "output", lines)
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = shown, nowait = true, desc = "Close" })
end

--- Keeps the split on the newest run.
function M.follow(result)
  local is_shown = shown and vim.api.nvim_buf_is_loaded(shown)
  if result.fromRun and is_shown and vim.b[shown].casefile_uri == result.uri then
    scratch.fill(shown, scratch.lines_of(result.output))
  end
end

return M
