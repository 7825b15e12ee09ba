local M = {}

local LINKS = {
  CasefileLens = "Comment",
  CasefilePassed = "DiagnosticOk",
  CasefileFailed = "DiagnosticError",
  CasefileLabel = "Comment",
  CasefileExpected = "Removed",
  CasefileActual = "Added",
  CasefileDifference = "DiffText",
}

function M.define()
  for group, link in pairs(LINKS) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
end

return M
