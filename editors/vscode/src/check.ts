import * as vscode from "vscode";
import { count } from "./display";
import { checkRequest } from "./protocol";
import type { Server } from "./server";

/** From the first check on, the server itself keeps the problems of every file in the Problems panel. */
export async function checkWorkspace(server: Server): Promise<void> {
  const client = await server.connection();
  const { problems, skipped = [] } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Checking links" },
    () => client.sendRequest(checkRequest),
  );
  if (problems.length === 0 && skipped.length === 0) {
    void vscode.window.showInformationMessage("md-graph found no broken links.");
    return;
  }
  const files = new Set(problems.map(({ uri }) => uri)).size;
  const parts = [`${count(problems.length, "link problem")} in ${count(files, "file")}`];
  if (skipped.length > 0) parts.push(`${count(skipped.length, "file")} skipped`);
  vscode.window.setStatusBarMessage(parts.join(", "), 10_000);
  await vscode.commands.executeCommand("workbench.action.problems.focus");
}
