local server = require("md-graph.server")

local M = {}

---@class MdGraph.Hit
---@field uri string
---@field path string
---@field range lsp.Range
---@field title string
---@field trail string[]
---@field snippet string
---@field snippetParts? string[] text, match, text, and so on
---@field unsaved boolean

---@param hit MdGraph.Hit
---@return string
local function marked_snippet(hit)
  local parts = {}
  for index, part in ipairs(hit.snippetParts or { hit.snippet }) do
    table.insert(parts, index % 2 == 0 and ("«%s»"):format(part) or part)
  end
  return table.concat(parts)
end

---@param hit MdGraph.Hit
---@return string
local function describe(hit)
  local place = ("%s:%d%s"):format(hit.path, hit.range.start.line + 1, hit.unsaved and " (unsaved)" or "")
  return ("%s  %s: %s"):format(place, hit.trail[#hit.trail] or hit.title, marked_snippet(hit))
end

---@param hit MdGraph.Hit?
local function open(hit)
  if hit then
    vim.lsp.util.show_document({ uri = hit.uri, range = hit.range }, "utf-8", { reuse_win = true })
  end
end

---@param query string?
local function pick(query)
  if not query or query == "" then
    return
  end
  server.request("mdGraph/search", { query = query }, function(result)
    local hint = type(result.suggestion) == "string" and (". Did you mean: " .. result.suggestion) or ""
    if #result.hits == 0 then
      return vim.notify("md-graph: nothing found for " .. query .. hint)
    end
    local prompt = ("%s (%d of %d)%s"):format(query, #result.hits, result.total, hint)
    vim.ui.select(result.hits, { prompt = prompt, format_item = describe, kind = "md-graph.hit" }, open)
  end)
end

---@param query string asked for when empty
function M.search(query)
  if query == "" then
    vim.ui.input({ prompt = "Search Markdown: " }, pick)
  else
    pick(query)
  end
end

return M
