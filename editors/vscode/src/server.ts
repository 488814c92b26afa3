import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { MARKDOWN_FILES } from "./activeFile";
import { withoutDuplicates } from "./builtin";
import { findExecutable, SERVER_PATH, whyMissing } from "./executable";
import { type IndexStatus, statusNotification } from "./protocol";

export type Status = IndexStatus | { state: "stopped" };

const NOT_RUNNING = "The md-graph server is not running.";

/** The library raises up to three notifications for one failure. Send them to the log; Server tells the user. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The life of the language server's process. */
export class Server {
  status: Status = { state: "stopped" };
  private readonly statusChanged = new vscode.EventEmitter<Status>();
  /** Also fires when the index changed and the state did not. */
  readonly onStatus = this.statusChanged.event;
  private client: LanguageClient | undefined;
  private lastRestart = Promise.resolve();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Restarts run in turn, so that two in quick succession leave one process. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(() => this.stop()).then(() => this.start());
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The library logs a server that will not stop, and kills it.
    await client?.dispose().catch(() => {});
    this.setStatus({ state: "stopped" });
  }

  /** The client, once a start in progress is over. */
  async connection(): Promise<LanguageClient> {
    await this.lastRestart;
    if (!this.client) throw new Error(NOT_RUNNING);
    return this.client;
  }

  private async start(): Promise<void> {
    const command = await findExecutable();
    if (!command) {
      void offer(whyMissing(), {
        "Open Settings": ["workbench.action.openSettings", SERVER_PATH],
        Retry: ["mdGraph.restart"],
      });
      return;
    }
    const client: LanguageClient = new QuietClient(
      "mdGraph",
      "md-graph",
      { command, args: ["serve", "--lsp"] },
      {
        documentSelector: MARKDOWN_FILES,
        diagnosticCollectionName: "md-graph",
        initializationOptions: { statusNotifications: true },
        middleware: withoutDuplicates(),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            this.reportLoss(client);
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    client.onNotification(statusNotification, (status) => {
      if (client === this.client) this.setStatus(status);
    });
    this.client = client;
    this.setStatus({ state: "indexing" });
    await client.start().catch(() => this.reportLoss(client));
  }

  private reportLoss(client: LanguageClient): void {
    if (client !== this.client) return;
    this.client = undefined;
    this.setStatus({ state: "stopped" });
    void offer("The md-graph server stopped unexpectedly. Its log may say why.", {
      Restart: ["mdGraph.restart"],
      "Show Log": ["mdGraph.showLog"],
    });
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.statusChanged.fire(status);
  }
}

/** Shows an error whose buttons run commands. */
async function offer(message: string, buttons: Record<string, [string, ...unknown[]]>): Promise<void> {
  const choice = await vscode.window.showErrorMessage(message, ...Object.keys(buttons));
  const command = choice && buttons[choice];
  if (command) await vscode.commands.executeCommand(...command);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
