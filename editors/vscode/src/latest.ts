import * as vscode from "vscode";

/** Runs a task once its triggers pause. A new trigger cancels the run before, so no old answer lands last. */
export class Latest implements vscode.Disposable {
  private timer: NodeJS.Timeout | undefined;
  private running: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly task: (token: vscode.CancellationToken) => Promise<void>,
  ) {}

  readonly trigger = (): void => {
    this.dispose();
    const source = new vscode.CancellationTokenSource();
    this.running = source;
    this.timer = setTimeout(() => void this.task(source.token), this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.running?.cancel();
  }
}
