-- Starts and stops runs, and says how they went.
local files = require("casefile.files")
local quickfix = require("casefile.quickfix")
local results = require("casefile.results")
local say = require("casefile.say")
local server = require("casefile.server")

local M = {}

local last_uris

local function announce(counts, if_none)
  local summary = results.describe(counts)
  local went_wrong = (counts.failed or 0) + (counts.error or 0) > 0
  say[went_wrong and "warn" or "info"]("%s", summary ~= "" and summary or if_none)
end

--- No lens is in sight to say so. Echoed, as the summary should replace it and be the only record.
local function show_running()
  vim.api.nvim_echo({ { "casefile: running…" } }, false, {})
end

--- @param uris string[] cases, configs or folders; none for every open project
function M.run(uris)
  last_uris = uris
  local path = uris[1] and vim.uri_to_fname(uris[1]) or vim.fn.getcwd()
  local is_one_case = #uris == 1 and files.is_case(path)
  local is_in_sight = is_one_case and vim.uri_from_bufnr(0) == uris[1]
  if not is_in_sight then
    show_running()
  end
  server.execute(path, "casefile.run", uris, function(counts)
    quickfix.fill({ select = true, open = not is_in_sight, from_top = not is_one_case })
    announce(counts, "no cases found")
  end)
end

function M.run_again()
  if last_uris then
    M.run(last_uris)
  else
    say.warn("this is not a case, and nothing has run yet; try :Casefile all")
  end
end

function M.run_failed()
  show_running()
  server.execute(vim.fn.getcwd(), "casefile.runFailed", {}, function(counts)
    quickfix.fill({ select = true, open = true, from_top = true })
    announce(counts, "no failed cases")
  end)
end

--- Shows the result in the buffer only, as the user did not ask for this run.
function M.run_after_save(uri)
  server.execute(vim.uri_to_fname(uri), "casefile.run", { uri }, function()
    quickfix.fill({})
  end)
end

--- @param uris string[] none for everything
function M.cancel(uris)
  if not results.counts().running then
    say.info("nothing is running")
  end
  if server.client() then
    server.execute(vim.fn.getcwd(), "casefile.cancel", uris, function() end)
  end
end

return M
