---The commands that fill the quickfix list.
local server = require("md-graph.server")

local M = {}

---@class MdGraph.Source
---@field uri string
---@field links { range: lsp.Range, context: string }[]

---@class MdGraph.Outbound
---@field range lsp.Range
---@field text string
---@field target string
---@field uri? string
---@field line? integer

---@class MdGraph.Problem
---@field uri string
---@field range lsp.Range
---@field code string
---@field severity lsp.DiagnosticSeverity
---@field message string

---@class MdGraph.Links
---@field backlinks MdGraph.Source[]
---@field outbound MdGraph.Outbound[]
---@field broken MdGraph.Problem[]

local SEVERITY_LETTERS = { "E", "W", "I", "N" }

---@param uri string
---@param position lsp.Position
---@param text string
---@return vim.quickfix.entry
local function entry(uri, position, text)
  return {
    filename = vim.uri_to_fname(uri),
    lnum = position.line + 1,
    col = position.character + 1,
    text = text,
  }
end

---@param problem MdGraph.Problem
---@return vim.quickfix.entry
function M.problem_entry(problem)
  local item = entry(problem.uri, problem.range.start, ("%s [%s]"):format(problem.message, problem.code))
  item.type = SEVERITY_LETTERS[problem.severity]
  return item
end

---@param title string
---@param items vim.quickfix.entry[]
---@param when_empty string
function M.show(title, items, when_empty)
  -- An empty list is set too, so that the problems of the last check do not linger.
  vim.fn.setqflist({}, " ", { title = "MdGraph " .. title, items = items })
  vim.cmd("botright cwindow")
  if #items == 0 then
    vim.notify("md-graph: " .. when_empty)
  end
end

---@param method string
---@param on_result fun(result: any, uri: string)
local function request_about_buffer(method, on_result)
  if not server.serves(0) then
    return server.report("this buffer is not a Markdown file.")
  end
  local uri = vim.uri_from_bufnr(0)
  server.request(method, { uri = uri }, function(result)
    on_result(result, uri)
  end)
end

---@param sources MdGraph.Source[]
---@return vim.quickfix.entry[]
local function source_entries(sources)
  local items = {}
  for _, source in ipairs(sources) do
    for _, link in ipairs(source.links) do
      table.insert(items, entry(source.uri, link.range.start, link.context))
    end
  end
  return items
end

function M.backlinks()
  request_about_buffer("mdGraph/links", function(links)
    M.show("backlinks", source_entries(links.backlinks), "nothing links to this file.")
  end)
end

function M.mentions()
  request_about_buffer("mdGraph/mentions", function(result)
    local title = result.truncated and "mentions (the first only)" or "mentions"
    M.show(title, source_entries(result.mentions), "no unlinked mentions of this file.")
  end)
end

---What a code lens runs.
---@param uri string
---@param position lsp.Position
function M.backlinks_at(uri, position)
  local params =
    { textDocument = { uri = uri }, position = position, context = { includeDeclaration = false } }
  server.request("textDocument/references", params, function(locations)
    M.show("backlinks", vim.lsp.util.locations_to_items(locations or {}, "utf-8"), "nothing links here.")
  end)
end

function M.links()
  request_about_buffer("mdGraph/links", function(links, uri)
    local items = vim.tbl_map(M.problem_entry, links.broken)
    for _, link in ipairs(links.outbound) do
      local text = ("%s -> %s"):format(link.text, link.target)
      if type(link.uri) == "string" then
        table.insert(items, entry(link.uri, { line = tonumber(link.line) or 0, character = 0 }, text))
      else
        table.insert(items, entry(uri, link.range.start, text))
      end
    end
    M.show("links", items, "this file has no links.")
  end)
end

return M
