if vim.g.loaded_casefile then
  return
end
vim.g.loaded_casefile = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("casefile: the plugin needs Neovim 0.11 or newer", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Casefile", function(call)
  require("casefile.command").execute(call.fargs)
end, {
  nargs = "*",
  bar = true,
  desc = "Run, compare and accept casefiles",
  complete = function(lead, line, column)
    return require("casefile.command").complete(lead, line:sub(1, column))
  end,
})

for _, name in ipairs({ "run", "all", "failed", "accept", "diff", "output", "cancel" }) do
  vim.keymap.set("n", ("<Plug>(casefile-%s)"):format(name), ("<Cmd>Casefile %s<CR>"):format(name))
end

-- queries/yaml/injections.scm is read for every YAML file, so its directive must always exist.
vim.treesitter.query.add_directive("casefile-fixture!", function(...)
  require("casefile.fixtures").inject(...)
end, { force = true, all = true })

local files = require("casefile.files")

local function attach(buf)
  -- Deferred, so that the filetype is set and a question about trust comes after start-up.
  vim.schedule(function()
    if files.is_ours(buf) then
      require("casefile.buffer").attach(buf)
    end
  end)
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("casefile", {}),
  pattern = files.patterns,
  callback = function(event)
    attach(event.buf)
  end,
})

-- A plugin manager may load this after the first files are open.
vim.iter(vim.api.nvim_list_bufs()):each(attach)
