import * as vscode from "vscode";
import { count } from "./display";
import { checkRequest } from "./protocol";
import type { Server } from "./server";

/** Puts the problems of closed files in the Problems panel. The server reports those of open files itself. */
export class WorkspaceCheck implements vscode.Disposable {
  private readonly found = vscode.languages.createDiagnosticCollection("md-graph check");
  private readonly listener = vscode.workspace.onDidOpenTextDocument(({ uri }) => this.found.delete(uri));

  constructor(private readonly server: Server) {}

  async run(): Promise<void> {
    const client = await this.server.connection();
    const { problems } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Checking links" },
      () => client.sendRequest(checkRequest),
    );
    const open = new Set(vscode.workspace.textDocuments.map(({ uri }) => uri.toString()));
    const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const { uri: address, range, message, severity, code } of problems) {
      const uri = vscode.Uri.parse(address);
      const diagnostic = { range, message, severity, code, source: "md-graph" };
      if (!open.has(uri.toString()))
        entries.push([uri, [client.protocol2CodeConverter.asDiagnostic(diagnostic)]]);
    }
    this.found.clear();
    this.found.set(entries);

    if (problems.length === 0) {
      void vscode.window.showInformationMessage("md-graph found no broken links.");
      return;
    }
    const files = new Set(problems.map(({ uri }) => uri)).size;
    vscode.window.setStatusBarMessage(
      `${count(problems.length, "link problem")} in ${count(files, "file")}`,
      10_000,
    );
    await vscode.commands.executeCommand("workbench.action.problems.focus");
  }

  dispose(): void {
    this.listener.dispose();
    this.found.dispose();
  }
}
