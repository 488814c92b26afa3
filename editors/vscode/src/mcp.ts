import * as vscode from "vscode";
import { findExecutable, SERVER_PATH } from "./executable";

/** Offers VS Code's agent one MCP server for each workspace folder. */
export function registerMcpServers(): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();

  async function provideMcpServerDefinitions(): Promise<vscode.McpServerDefinition[]> {
    const command = await findExecutable();
    if (!command) return [];
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    return folders.map((folder) => {
      const label = folders.length > 1 ? `md-graph (${folder.name})` : "md-graph";
      // Searching upward from the folder, and nothing else, finds the index that the language server uses.
      const environment = { CLAUDE_PROJECT_DIR: null };
      const definition = new vscode.McpStdioServerDefinition(label, command, ["serve", "--mcp"], environment);
      definition.cwd = folder.uri;
      return definition;
    });
  }

  return vscode.Disposable.from(
    vscode.lm.registerMcpServerDefinitionProvider("mdGraph.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SERVER_PATH)) changed.fire();
    }),
  );
}
