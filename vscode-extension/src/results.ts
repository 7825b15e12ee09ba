import { EventEmitter, Uri } from "vscode";
import type { Result, State } from "./protocol";

/** The server's latest word on each case. The explorer, the status bar and diffs all show this. */
export class Results {
  private readonly byUri = new Map<string, Result>();
  private readonly changed = new EventEmitter<Result>();
  readonly onDidChange = this.changed.event;

  get(uri: Uri): Result | undefined {
    return this.byUri.get(uri.toString());
  }

  count(state: State): number {
    return [...this.byUri.values()].filter((result) => result.state === state).length;
  }

  record(sent: Result): void {
    const uri = Uri.parse(sent.uri).toString(); // The server may escape other characters.
    const output = sent.fromRun ? sent.output : this.byUri.get(uri)?.output;
    const result = { ...sent, uri, output };
    if (result.state === "none") this.byUri.delete(uri);
    else this.byUri.set(uri, result);
    this.changed.fire(result);
  }

  clear(): void {
    for (const uri of this.byUri.keys()) this.record({ uri, state: "none", fromRun: false });
  }
}
