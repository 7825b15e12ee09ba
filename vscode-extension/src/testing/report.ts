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
  else if (result.state === "failed")
    withoutBadge(item, () => run.failed(item, messages, duration));
  else if (result.state === "error")
    withoutBadge(item, () => run.errored(item, messages, duration));
  else run.skipped(item);
}

/**
 * VS Code draws a badge at each message's location, or else at its item's range. The line has a
 * squiggle and a hint already, which the badge would cover with both sides run into one line.
 */
function withoutBadge(item: TestItem, addMessages: () => void): void {
  const { range } = item;
  item.range = undefined;
  addMessages();
  item.range = range;
}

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
