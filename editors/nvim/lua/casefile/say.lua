local function at(level)
  return function(format, ...)
    -- Without a redraw, a message that follows another one asks for Enter.
    vim.cmd.redraw()
    vim.notify("casefile: " .. format:format(...), level)
  end
end

return { info = at(vim.log.levels.INFO), warn = at(vim.log.levels.WARN) }
