import * as vscode from "vscode";
import type { Server, Status } from "./server";

function appearance(status: Status): { text: string; tooltip: string; command: string; alert?: string } {
  switch (status.state) {
    case "indexing": {
      const progress = status.total ? ` ${status.done ?? 0}/${status.total}` : "";
      return {
        text: `$(sync~spin) md-graph: indexing${progress}`,
        tooltip: "Show the log",
        command: "mdGraph.showLog",
      };
    }
    case "fresh":
      return { text: "$(check) md-graph: fresh", tooltip: "Search Markdown", command: "mdGraph.search" };
    case "stale":
      return {
        text: "$(warning) md-graph: stale",
        tooltip: `${status.message ?? ""}\nRebuild the index`.trim(),
        command: "mdGraph.rebuild",
        alert: "statusBarItem.warningBackground",
      };
    case "unresponsive":
      return {
        text: "$(warning) md-graph: not responding",
        tooltip: "Restart the server",
        command: "mdGraph.restart",
        alert: "statusBarItem.warningBackground",
      };
    case "stopped":
      return {
        text: "$(error) md-graph: stopped",
        tooltip: "Restart the server",
        command: "mdGraph.restart",
        alert: "statusBarItem.errorBackground",
      };
  }
}

export function registerStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "md-graph";
  const listener = server.onStatus((status) => {
    const { alert, ...rest } = appearance(status);
    Object.assign(item, rest);
    item.backgroundColor = alert ? new vscode.ThemeColor(alert) : undefined;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
