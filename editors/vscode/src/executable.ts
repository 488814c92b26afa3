import { homedir } from "node:os";
import * as vscode from "vscode";
import which from "which";

export const SERVER_PATH = "mdGraph.serverPath";

function configuredPath(): string {
  const path = vscode.workspace.getConfiguration().get(SERVER_PATH, "").trim();
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

export function findExecutable(): Promise<string | null> {
  return which(configuredPath() || "md-graph", { nothrow: true });
}

export function whyMissing(): string {
  const install = "Install it with 'pipx install .' in a clone of its repository";
  return configuredPath()
    ? `md-graph was not found at ${configuredPath()}. ${install}, and correct or clear ${SERVER_PATH}.`
    : `md-graph was not found on PATH. ${install}, or set ${SERVER_PATH}.`;
}
