import * as vscode from "vscode";
import { count, toRange, withoutIcons } from "./display";
import { Latest } from "./latest";
import { type Hit, searchRequest } from "./protocol";
import { messageOf, type Server } from "./server";

const TITLE = "Search Markdown";
const MAX_RESULTS = 50;

interface HitItem extends vscode.QuickPickItem {
  hit: Hit;
}

function hitItem(hit: Hit): HitItem {
  const place = `${hit.path}:${hit.range.start.line + 1}${hit.unsaved ? " (unsaved)" : ""}`;
  return {
    hit,
    label: withoutIcons(hit.trail.join(" › ") || hit.title),
    description: withoutIcons(place),
    detail: withoutIcons(hit.snippet),
    alwaysShow: true,
  };
}

export async function search(server: Server): Promise<void> {
  await server.connection();
  const picker = vscode.window.createQuickPick<HitItem>();
  picker.title = TITLE;
  picker.placeholder = 'Words, "a phrase", prefix*, AND, OR, NOT';
  // Keeps the server's ranking. VS Code honours this property but leaves it out of its typings.
  Object.assign(picker, { sortByLabel: false });
  // When the command palette closes, a webview takes its focus back late, which would close the picker.
  picker.ignoreFocusOut =
    vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;

  function show(hits: Hit[], summary: string): void {
    picker.items = hits.map(hitItem);
    picker.title = summary ? `${TITLE}: ${summary}` : TITLE;
    picker.busy = false;
  }

  const update = new Latest(120, async (token) => {
    const query = picker.value.trim();
    if (!query) return show([], "");
    picker.busy = true;
    try {
      const client = await server.connection();
      const { total, hits } = await client.sendRequest(
        searchRequest,
        { query, maxResults: MAX_RESULTS },
        token,
      );
      const share = hits.length < total ? `best ${hits.length} of ` : "";
      if (!token.isCancellationRequested) show(hits, share + count(total, "hit"));
    } catch (error) {
      if (!token.isCancellationRequested) show([], messageOf(error));
    }
  });

  picker.onDidChangeValue(update.trigger);
  picker.onDidAccept(() => {
    const hit = picker.selectedItems[0]?.hit;
    if (!hit) return;
    picker.hide();
    const { start } = toRange(hit.range);
    const selection = new vscode.Range(start, start);
    void vscode.window.showTextDocument(vscode.Uri.parse(hit.uri), { selection });
  });
  picker.onDidHide(() => {
    update.dispose();
    picker.dispose();
  });
  picker.show();
}
