/** Which documents the extension serves: Markdown, and files with a suffix from a project's `extensions`. */
import * as vscode from "vscode";

const STORED_SUFFIXES = "extraSuffixes";

export class ServedDocuments {
  /** Suffixes are remembered, so that the next window starts the server with the right selector. */
  constructor(private readonly memory: vscode.Memento) {}

  private get extraSuffixes(): string[] {
    return this.memory.get<string[]>(STORED_SUFFIXES, []);
  }

  get selector() {
    const suffixes = [".mdx", ...this.extraSuffixes];
    return [
      { scheme: "file", language: "markdown" },
      { scheme: "untitled", language: "markdown" },
      ...suffixes.map((suffix) => ({ scheme: "file", pattern: `**/*${inAnyCase(suffix)}` })),
    ];
  }

  includes(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  /** Returns whether they differ from those in use. */
  setExtraSuffixes(suffixes: string[]): boolean {
    if (suffixes.join("/") === this.extraSuffixes.join("/")) return false;
    void this.memory.update(STORED_SUFFIXES, suffixes);
    return true;
  }
}

function inAnyCase(suffix: string): string {
  return suffix.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
