/** The server's additions to LSP, as docs/protocol.md gives them. */
import { NotificationType, RequestType } from "vscode-languageclient/node";

export type ServerCommand =
  "casefile.run" | "casefile.runFailed" | "casefile.accept" | "casefile.cancel";

export type Status = "passed" | "failed" | "error" | "skipped" | "xfailed";
export type Counts = Record<Status | "cancelled", number>;
export type State = Status | "running" | "stale" | "none";

export interface Failure {
  message: string;
  expected?: string | null;
  actual?: string | null;
  where?: (string | number)[] | null;
}

export interface Result {
  uri: string;
  state: State;
  fromRun: boolean;
  durationMs?: number | null;
  canAccept?: boolean;
  output?: string | null;
  failures?: Failure[];
}

export type Preview = { text: string } | { reason: string };

export const resultNotification = new NotificationType<Result>("casefile/result");
export const listRequest = new RequestType<{ uri: string }, { cases: string[] }, void>(
  "casefile/list",
);
export const previewRequest = new RequestType<{ uri: string }, Preview, void>("casefile/preview");
