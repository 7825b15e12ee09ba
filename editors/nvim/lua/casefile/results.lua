-- The last `casefile/result` of each case.
local M = {}

local by_uri = {}

function M.record(result)
  local previous = by_uri[result.uri]
  if previous and not result.fromRun then
    result.output = previous.output
  end
  result.failures = result.failures or {}
  by_uri[result.uri] = result.state ~= "none" and result or nil
end

function M.get(uri)
  return by_uri[uri]
end

function M.is_failing(result)
  return result.state == "failed" or result.state == "error"
end

--- @return string[] uris in order
function M.failing()
  local uris = {}
  for uri, result in pairs(by_uri) do
    if M.is_failing(result) then
      table.insert(uris, uri)
    end
  end
  table.sort(uris)
  return uris
end

--- @return table<string, integer> counts by state
function M.counts()
  local counts = {}
  for _, result in pairs(by_uri) do
    counts[result.state] = (counts[result.state] or 0) + 1
  end
  return counts
end

local ORDER = { "running", "failed", "error", "passed", "skipped", "xfailed", "stale", "cancelled" }

--- Such as "1 failed, 3 passed".
function M.describe(counts)
  local parts = {}
  for _, state in ipairs(ORDER) do
    local count = counts[state] or 0
    if count > 0 then
      local label = state == "error" and count > 1 and "errors" or state
      table.insert(parts, ("%d %s"):format(count, label))
    end
  end
  return table.concat(parts, ", ")
end

function M.clear()
  by_uri = {}
end

return M
