import { basename } from "node:path";
import * as vscode from "vscode";
import type { ActiveFile } from "./activeFile";
import { Latest } from "./latest";
import { type LinkItem, linkItems } from "./linkItems";
import { linksRequest } from "./protocol";
import { messageOf, type Server } from "./server";

export function registerLinksView(server: Server, active: ActiveFile): vscode.Disposable {
  let items: LinkItem[] = [];
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<LinkItem>("mdGraph.links", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (item) => item,
      getChildren: (item) => (item ? item.children : items),
    },
  });

  function show(rows: LinkItem[], whenEmpty: string): void {
    view.description = active.document && basename(active.document.fileName);
    view.message = rows.length ? undefined : whenEmpty;
    // Redrawing equal rows would lose the selection, and a click that is under way.
    if (JSON.stringify(rows) === JSON.stringify(items)) return;
    items = rows;
    changed.fire();
  }

  const refresh = new Latest(100, async (token) => {
    const uri = active.document?.uri;
    if (!view.visible) return;
    if (!uri) return show([], "Open a Markdown file to see its links.");
    if (server.status.state === "indexing" && !items.length) show([], "Indexing…");
    try {
      const client = await server.connection();
      const links = await client.sendRequest(linksRequest, { uri: uri.toString() }, token);
      if (!token.isCancellationRequested) show(linkItems(links, uri), "No links lead to or from this file.");
    } catch (error) {
      if (!token.isCancellationRequested) show([], messageOf(error));
    }
  });
  refresh.trigger();

  return vscode.Disposable.from(
    view,
    refresh,
    view.onDidChangeVisibility(refresh.trigger),
    active.onChange(refresh.trigger),
    server.onStatus(refresh.trigger),
  );
}
