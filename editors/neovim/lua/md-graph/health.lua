local server = require("md-graph.server")

local M = {}

local VERSION_TIMEOUT_MS = 20000

local function check_program()
  local problem, program = server.why_missing(), server.program()
  if problem then
    return vim.health.error(problem)
  elseif not program then
    return vim.health.info("cmd is a function, so the program was not checked.")
  end
  local path = vim.fn.exepath(program)
  local result = vim.system({ path, "--version" }, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(result.stdout), path))
  else
    vim.health.error(
      ("%s --version failed: %s"):format(path, vim.trim(result.stderr)),
      "Install md-graph again."
    )
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = server.NAME })
  if #clients == 0 then
    vim.health.info("No server is running. One starts with the first Markdown file.")
  end
  for _, client in ipairs(clients) do
    if client.root_dir then
      vim.health.ok("Serving " .. client.root_dir)
    else
      vim.health.warn(
        "Serving files outside any project, so without backlinks or search.",
        "Run 'md-graph init' in the folder that holds them."
      )
    end
  end
  vim.health.info("The server's errors go to " .. vim.lsp.log.get_filename())
end

function M.check()
  vim.health.start("md-graph")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is required.")
  end
  check_program()
  check_clients()
end

return M
