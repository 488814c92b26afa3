import * as vscode from "vscode";
import { type Position, ReferencesRequest } from "vscode-languageclient/node";
import { ActiveFile } from "./activeFile";
import { WorkspaceCheck } from "./check";
import { SERVER_PATH } from "./executable";
import { GraphPanel } from "./graphPanel";
import { registerLinksView } from "./linksView";
import { registerMcpServers } from "./mcp";
import { rebuildRequest } from "./protocol";
import { search } from "./search";
import { Server } from "./server";
import { registerStatusBar } from "./statusBar";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("md-graph", { log: true });
  const server = new Server(log);
  const active = new ActiveFile();
  const graph = new GraphPanel(server, active, context.extensionUri);
  const check = new WorkspaceCheck(server);
  const command = vscode.commands.registerCommand;
  context.subscriptions.push(
    log,
    active,
    graph,
    check,
    registerStatusBar(server),
    registerLinksView(server, active),
    registerMcpServers(),
    command("mdGraph.search", () => search(server)),
    command("mdGraph.showGraph", () => graph.show()),
    command("mdGraph.check", () => check.run()),
    command("mdGraph.rebuild", () => rebuild(server)),
    command("mdGraph.restart", () => server.restart()),
    command("mdGraph.showLog", () => log.show()),
    command("mdGraph.showBacklinks", (uri: string, position: Position) =>
      showBacklinks(server, uri, position),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SERVER_PATH)) void server.restart();
    }),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function rebuild(server: Server): Promise<void> {
  await (await server.connection()).sendRequest(rebuildRequest);
  vscode.window.setStatusBarMessage("md-graph rebuilt its index", 5000);
}

/** Asks our server alone, so that the list agrees with the count in the code lens. */
async function showBacklinks(server: Server, uri: string, position: Position): Promise<void> {
  const client = await server.connection();
  const locations = await client.sendRequest(ReferencesRequest.type, {
    textDocument: { uri },
    position,
    context: { includeDeclaration: false },
  });
  const convert = client.protocol2CodeConverter;
  await vscode.commands.executeCommand(
    "editor.action.showReferences",
    convert.asUri(uri),
    convert.asPosition(position),
    (locations ?? []).map((location) => convert.asLocation(location)),
  );
}
