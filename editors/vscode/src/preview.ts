/** VS Code tells no extension which file a Markdown preview shows, except a plugin of its renderer. */
import type * as vscode from "vscode";

interface MarkdownIt {
  renderer: {
    render(tokens: unknown, options: unknown, env?: { currentDocument?: vscode.Uri }): string;
  };
}

/** What `activate` returns for the `markdown.markdownItPlugins` contribution. It changes no output. */
export function previewObserver(onRender: (uri: vscode.Uri) => void) {
  return {
    extendMarkdownIt(markdownIt: MarkdownIt): MarkdownIt {
      const render = markdownIt.renderer.render.bind(markdownIt.renderer);
      markdownIt.renderer.render = (tokens, options, env) => {
        if (env?.currentDocument?.scheme === "file") onRender(env.currentDocument);
        return render(tokens, options, env);
      };
      return markdownIt;
    },
  };
}
