-- Runs Lua for the tests: one JSON request a line on stdin, one JSON answer a line on stdout.
_G.notifications = {}
vim.notify = function(message)
  table.insert(_G.notifications, message)
end

local channel
local pending = ""

local function answer(line)
  local request = vim.json.decode(line)
  local ok, value = pcall(function()
    return assert(loadstring(request.code))(unpack(request.arguments))
  end)
  vim.fn.chansend(channel, vim.json.encode({ ok = ok, value = value }) .. "\n")
end

channel = vim.fn.stdioopen({
  on_stdin = function(_, pieces)
    if vim.deep_equal(pieces, { "" }) then
      vim.cmd("qall!")
    end
    local lines = vim.split(pending .. table.concat(pieces, "\n"), "\n")
    pending = table.remove(lines)
    vim.iter(lines):each(vim.schedule_wrap(answer))
  end,
})
