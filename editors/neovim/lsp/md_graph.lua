---@type vim.lsp.Config
return {
  cmd = { "md-graph", "serve", "--lsp" },
  filetypes = { "markdown", "markdown.mdx", "mdx" },
  root_markers = { ".md-graph", ".obsidian", ".git", "mkdocs.yml", "book.toml" },

  -- Here for its timing: left to itself, Neovim mentions a missing command only in its log.
  root_dir = function(_, start)
    local problem = require("md-graph.server").why_missing()
    if problem then
      vim.notify_once(problem, vim.log.levels.WARN)
    else
      start(nil) -- root_markers decide
    end
  end,

  capabilities = {
    -- Columns are then bytes, as the quickfix list wants them.
    general = { positionEncodings = { "utf-8" } },
    workspace = { fileOperations = { willRename = true, didRename = true } },
  },

  commands = {
    ["mdGraph.showBacklinks"] = function(command)
      local place = command.arguments --[[@as [string, lsp.Position] ]]
      require("md-graph.lists").backlinks_at(place[1], place[2])
    end,
  },
}
