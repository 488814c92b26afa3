/** VS Code's own Markdown support runs beside us. This drops what it would show a second time. */
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

function builtinEnabled(): boolean {
  return vscode.extensions.getExtension("vscode.markdown-language-features") !== undefined;
}

function builtinServes(document: vscode.TextDocument): boolean {
  return document.languageId === "markdown" && builtinEnabled();
}

/** Asks VS Code what the other providers of a feature answer. VS Code asks us too, so we sit that one out. */
class OtherProviders<Answer> {
  private readonly asking = new Set<string>();

  constructor(private readonly command: string) {}

  isOurOwnQuestion(document: vscode.TextDocument, position: vscode.Position): boolean {
    return this.asking.delete(placeKey(document, position));
  }

  async ask(document: vscode.TextDocument, position: vscode.Position): Promise<Answer | undefined> {
    if (!builtinServes(document)) return undefined;
    const key = placeKey(document, position);
    this.asking.add(key);
    try {
      return await vscode.commands.executeCommand<Answer>(this.command, document.uri, position);
    } finally {
      this.asking.delete(key);
    }
  }
}

function placeKey(document: vscode.TextDocument, { line, character }: vscode.Position): string {
  return `${document.uri}:${document.version}:${line}:${character}`;
}

/** The line up to the end of the completion, which compares items that replace different ranges. */
function completedLine(
  item: vscode.CompletionItem,
  document: vscode.TextDocument,
  at: vscode.Position,
): string {
  const range = item.range && "inserting" in item.range ? item.range.inserting : item.range;
  const start = (range ?? document.getWordRangeAtPosition(at))?.start ?? at;
  const inserted = item.insertText ?? item.label;
  const text =
    typeof inserted === "string" ? inserted : "value" in inserted ? inserted.value : inserted.label;
  return document.lineAt(at).text.slice(0, start.character) + text;
}

export function withoutDuplicates(): Middleware {
  const references = new OtherProviders<vscode.Location[]>("vscode.executeReferenceProvider");
  const completions = new OtherProviders<vscode.CompletionList>("vscode.executeCompletionItemProvider");
  return {
    provideDocumentSymbols: (document, token, next) =>
      builtinServes(document) ? null : next(document, token),
    provideFoldingRanges: (document, context, token, next) =>
      builtinServes(document) ? null : next(document, context, token),
    provideWorkspaceSymbols: (query, token, next) => (builtinEnabled() ? null : next(query, token)),

    // VS Code merges references only when their ranges are equal, and the built-in's may omit the fragment.
    async provideReferences(document, position, context, token, next) {
      if (references.isOurOwnQuestion(document, position)) return null;
      const ours = await next(document, position, context, token);
      if (!ours?.length) return ours;
      const theirs = (await references.ask(document, position)) ?? [];
      return ours.filter(
        ({ uri, range }) =>
          !theirs.some((other) => other.uri.path === uri.path && other.range.intersection(range)),
      );
    },

    async provideCompletionItem(document, position, context, token, next) {
      if (completions.isOurOwnQuestion(document, position)) return null;
      const answer = await next(document, position, context, token);
      const ours = Array.isArray(answer) ? new vscode.CompletionList(answer) : answer;
      if (!ours?.items.length) return ours;
      const theirs = (await completions.ask(document, position))?.items ?? [];
      const line = (item: vscode.CompletionItem) => completedLine(item, document, position);
      // Plain words are VS Code's fallback, which it withdraws as soon as a provider answers.
      const offered = new Set(theirs.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text).map(line));
      ours.items = ours.items.filter((item) => !offered.has(line(item)));
      return ours;
    },
  };
}
