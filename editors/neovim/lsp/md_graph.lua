---@type vim.lsp.Config
return {
  cmd = { "md-graph", "serve", "--lsp" },
  filetypes = { "markdown", "markdown.mdx", "mdx" },
  root_markers = { ".md-graph", ".obsidian", ".git", "mkdocs.yml", "book.toml" },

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
