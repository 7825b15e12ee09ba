-- Lays out virtual lines, which Neovim does not wrap. A line is a list of { text, highlight }.
local M = {}

local SEVERITY_GROUPS = {
  "DiagnosticVirtualLinesError",
  "DiagnosticVirtualLinesWarn",
  "DiagnosticVirtualLinesInfo",
  "DiagnosticVirtualLinesHint",
}
local LABEL_WIDTH = #"expected "
local NARROWEST = 20

local function characters(text)
  return vim.fn.split(text, [[\zs]])
end

--- The characters of `text`, with those between the start and end it shares with `other` marked.
local function compared(text, other, group)
  local own, others = characters(text), characters(other or text)
  local first, last, other_last = 1, #own, #others
  while first <= math.min(last, other_last) and own[first] == others[first] do
    first = first + 1
  end
  while math.min(last, other_last) >= first and own[last] == others[other_last] do
    last, other_last = last - 1, other_last - 1
  end
  local shares_text = first > 1 or last < #own
  local cells = {}
  for at, character in ipairs(own) do
    local differs = shares_text and at >= first and at <= last
    cells[at] = { character, differs and "CasefileDifference" or group }
  end
  return cells
end

--- Joins cells into lines of at most `width` columns.
local function fold(cells, width)
  local lines, used = { {} }, 0
  for _, cell in ipairs(cells) do
    local columns = vim.api.nvim_strwidth(cell[1])
    if used > 0 and used + columns > width then
      lines[#lines + 1], used = {}, 0
    end
    local line = lines[#lines]
    if line[#line] and line[#line][2] == cell[2] then
      line[#line][1] = line[#line][1] .. cell[1]
    else
      table.insert(line, cell)
    end
    used = used + columns
  end
  return lines
end

local function hang(lines, indent, group)
  for at, line in ipairs(lines) do
    table.insert(line, 1, { (" "):rep(indent) .. (at == 1 and "└ " or "  "), group })
  end
  return lines
end

local function side(label, texts, others, group, width)
  local lines = {}
  for at, text in ipairs(texts) do
    local cells = text == "" and { { "(empty line)", "CasefileLabel" } }
      or compared(text, others[at], group)
    vim.list_extend(lines, fold(cells, width - LABEL_WIDTH))
  end
  for at, line in ipairs(lines) do
    local shown = at == 1 and label or ""
    table.insert(line, 1, { shown .. (" "):rep(LABEL_WIDTH - #shown), "CasefileLabel" })
  end
  return lines
end

local function message(diagnostic, width)
  local group = SEVERITY_GROUPS[diagnostic.severity]
  local lines = {}
  for paragraph in vim.gsplit(diagnostic.message, "\n", { trimempty = true }) do
    local cells = {}
    for word in paragraph:gmatch(" *[^ ]+ *") do
      local pieces = vim.api.nvim_strwidth(word) > width and characters(word) or { word }
      for _, piece in ipairs(pieces) do
        table.insert(cells, { piece, group })
      end
    end
    vim.list_extend(lines, fold(cells, width))
  end
  return lines
end

--- @param hunk { expected: string[], actual: string[] }? the lines that the diagnostic is about
function M.lines(diagnostic, hunk, indent, width)
  width = math.max(width - indent - 2, NARROWEST)
  local expected, actual = hunk and hunk.expected or {}, hunk and hunk.actual or {}
  local actual_side = side("actual", actual, expected, "CasefileActual", width)
  if #expected > 0 and #actual > 0 and not vim.deep_equal(expected, actual) then
    local expected_side = side("expected", expected, actual, "CasefileExpected", width)
    return hang(vim.list_extend(expected_side, actual_side), indent, "CasefileLabel")
  end
  -- Only the message can say where extra lines go, but it quotes just the first of them.
  local lines = vim.list_extend(message(diagnostic, width), #actual > 1 and actual_side or {})
  return hang(lines, indent, SEVERITY_GROUPS[diagnostic.severity])
end

return M
