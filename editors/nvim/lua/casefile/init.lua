-- The plugin's Lua API. It needs no setup() call: see :help casefile.
local results = require("casefile.results")

local M = {}

--- For a status line: such as "2 running, 1 failed, 14 passed", or "" before the first run.
--- @return string
function M.status()
  return results.describe(results.counts())
end

return M
