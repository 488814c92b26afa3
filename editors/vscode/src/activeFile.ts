import * as vscode from "vscode";

export const MARKDOWN_FILES = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.mdx" },
];

/** The Markdown file last worked in. It stays so while the focus is in a view or in other code. */
export class ActiveFile implements vscode.Disposable {
  document: vscode.TextDocument | undefined;
  column = vscode.ViewColumn.One;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document !== this.document) return;
      this.document = undefined;
      this.changed.fire();
    }),
  );

  constructor() {
    this.follow(vscode.window.activeTextEditor);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !vscode.languages.match(MARKDOWN_FILES, editor.document)) return;
    this.document = editor.document;
    this.column = editor.viewColumn ?? this.column;
    this.changed.fire();
  }
}
