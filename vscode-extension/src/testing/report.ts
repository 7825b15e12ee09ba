/** Puts one result into a test run. */
import { type TestItem, TestMessage, type TestRun, Uri, workspace } from "vscode";
import type { Failure, Result, Status } from "../protocol";
import { forTerminal } from "../text";

const ANSI_COLOURS: Record<Status, number> = {
  passed: 32,
  failed: 31,
  error: 31,
  skipped: 33,
  xfailed: 33,
};

export type Verdict = Result & { state: Status };

export const isVerdict = (result: Result): result is Verdict => result.state in ANSI_COLOURS;

export function report(run: TestRun, item: TestItem, result: Verdict): void {
  const duration = result.durationMs ?? undefined;
  const messages = (result.failures ?? []).map((failure) => toMessage(failure, result));
  run.appendOutput(transcript(result), undefined, item);
  if (result.state === "passed") run.passed(item, duration);
  else if (result.state === "failed") run.failed(item, messages, duration);
  else if (result.state === "error") run.errored(item, messages, duration);
  else run.skipped(item);
}

/** It has no location: VS Code would draw it over the inlay hint of the line that is marked. */
function toMessage({ message, expected, actual }: Failure, { canAccept }: Result): TestMessage {
  const hasSides = typeof expected === "string" && typeof actual === "string";
  const shown = hasSides ? TestMessage.diff(message, expected, actual) : new TestMessage(message);
  if (canAccept) shown.contextValue = "casefile.acceptable";
  return shown;
}

/** The failure that a message shows, unless the result has changed since. */
export function failureBehind(shown: TestMessage, result: Result | undefined): Failure | undefined {
  return result?.failures?.find(
    ({ message, actual }) => message === shown.message && (shown.actualOutput ?? actual) === actual,
  );
}

function transcript({ uri, state, output }: Verdict): string {
  const name = workspace.asRelativePath(Uri.parse(uri));
  const printed = output ? `${output.replace(/\n$/, "")}\n\n` : "";
  return `\x1b[1;${ANSI_COLOURS[state]}m${state}\x1b[0m ${forTerminal(`${name}\n${printed}`)}`;
}
