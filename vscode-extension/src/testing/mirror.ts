import { createHash } from "node:crypto";
import {
  type TestController,
  type TestRun,
  type TestRunProfile,
  TestRunRequest,
  Uri,
} from "vscode";
import { Delay } from "../delay";
import type { Result, State } from "../protocol";
import type { Results } from "../results";
import { isVerdict, report } from "./report";
import type { CaseTree } from "./tree";

const NOTES: Partial<Record<State, string>> = { stale: "stale", xfailed: "expected failure" };

interface OpenRun {
  run: TestRun;
  covers: (uri: Uri) => boolean;
  /** The cases that are shown as queued or running. */
  waiting: Set<string>;
}

/**
 * Shows the server's results in the explorer.
 *
 * VS Code takes a result only as part of a run, so one that comes from an edit gets a run of its own.
 */
export class Mirror {
  private readonly open: OpenRun[] = [];
  private readonly shown = new Map<string, string>();
  private readonly outsideRuns = new Set<string>();
  private readonly soon = new Delay(400, () => this.showOutsideRuns());

  constructor(
    private readonly controller: TestController,
    private readonly profile: TestRunProfile,
    private readonly tree: CaseTree,
    private readonly results: Results,
  ) {
    results.onDidChange((result) => this.show(result));
  }

  /** Sends the results of covered cases to this run until the job is done. */
  async during<T>(
    run: TestRun,
    queued: Uri[],
    covers: OpenRun["covers"],
    job: () => Promise<T>,
  ): Promise<T> {
    const open = { run, covers, waiting: new Set(queued.map(String)) };
    for (const uri of queued) run.enqueued(this.tree.caseItem(uri));
    this.open.push(open);
    try {
      return await job();
    } finally {
      this.open.splice(this.open.indexOf(open), 1);
      run.end();
      // VS Code has blanked what a cancelled run did not reach, but the server still has it.
      for (const id of open.waiting) this.showSoon(id);
    }
  }

  dispose(): void {
    this.soon.dispose();
  }

  private show(result: Result): void {
    const uri = Uri.parse(result.uri);
    const item = result.state === "none" ? this.tree.find(uri) : this.tree.caseItem(uri);
    if (!item) return;
    const isNews = this.shown.get(item.id) !== appearance(result);
    this.shown.set(item.id, appearance(result));
    item.description = NOTES[result.state] ?? ""; // Undefined would leave the old one showing.

    const open = this.open.findLast(({ covers }) => covers(uri));
    if (result.state === "running") {
      open?.run.started(item);
      open?.waiting.add(item.id);
    } else if (!isVerdict(result)) {
      this.controller.invalidateTestResults(item);
    } else if (open && result.fromRun) {
      report(open.run, item, result);
      for (const { waiting } of this.open) waiting.delete(item.id);
      this.outsideRuns.delete(item.id);
    } else if (isNews) {
      this.showSoon(item.id);
    }
  }

  private showSoon(id: string): void {
    this.outsideRuns.add(id);
    this.soon.request();
  }

  private showOutsideRuns(): void {
    const verdicts = [...this.outsideRuns]
      .flatMap((id) => this.results.get(Uri.parse(id)) ?? [])
      .filter(isVerdict);
    this.outsideRuns.clear();
    if (verdicts.length === 0) return;
    const itemOf = ({ uri }: Result) => this.tree.caseItem(Uri.parse(uri));
    const request = new TestRunRequest(verdicts.map(itemOf), [], this.profile, false, true);
    const run = this.controller.createTestRun(request, "Compared with the last output", false);
    for (const verdict of verdicts) report(run, itemOf(verdict), verdict);
    run.end();
  }
}

/** Leaves out ranges, so that text that merely moves adds no run to the history. */
function appearance({ state, canAccept, failures = [] }: Result): string {
  const messages = failures.map(({ message, expected, actual }) => [message, expected, actual]);
  return createHash("sha256")
    .update(JSON.stringify([state, canAccept, messages]))
    .digest("base64");
}
