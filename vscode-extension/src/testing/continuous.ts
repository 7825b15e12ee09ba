import { existsSync, statSync } from "node:fs";
import { type CancellationToken, Disposable, TestRunRequest, type Uri, workspace } from "vscode";
import { Delay } from "../delay";
import { isAtOrBelow, isCase, parentOf } from "../files";
import { type Runner, urisOf, workspaceUris } from "./runner";

const NOISE = /\/(\.git|\.hg|\.venv|node_modules|__pycache__|\.\w+_cache)(\/|$)/;
const MOST_RUNS_IN_A_ROW = 3;

/**
 * Runs a changed case again, and everything requested after any other change, which may be to
 * the program.
 *
 * A file written during a run may be a late build, or the program writing into the project. So it
 * causes another run, but only a few in a row.
 */
export function runContinuously(
  runner: Runner,
  request: TestRunRequest,
  token: CancellationToken,
): void {
  const changed = new Map<string, Uri>();
  let isRunning = false;
  let lastRunEnd = 0;
  let runsInARow = 0;

  const requested = () => (request.include ? urisOf(request.include) : workspaceUris());

  function note(uri: Uri): void {
    if (NOISE.test(`/${workspace.asRelativePath(uri, false)}`)) return;
    if (isCase(uri)) {
      const isWithin = (places: Uri[]) => places.some((place) => isAtOrBelow(uri, place));
      if (!isWithin(requested()) || isWithin(urisOf(request.exclude))) return;
    }
    if (!isRunning && changedAt(uri) > lastRunEnd) runsInARow = 0;
    if (runsInARow >= MOST_RUNS_IN_A_ROW) return;
    changed.set(uri.toString(), uri);
    soon.request();
  }

  const soon = new Delay(300, async () => {
    if (isRunning) return;
    const uris = [...changed.values()];
    changed.clear();
    const targets = (uris.every(isCase) ? uris : requested()).filter(({ fsPath }) =>
      existsSync(fsPath),
    );
    if (targets.length === 0) return;
    isRunning = true;
    runsInARow += 1;
    try {
      // VS Code shows only the first run that is made from one request object.
      const { include, exclude, profile } = request;
      await runner.run(targets, new TestRunRequest(include, exclude, profile, true, true));
    } finally {
      isRunning = false;
      lastRunEnd = Date.now() + 1; // File times have fractions of a millisecond.
      if (!token.isCancellationRequested) soon.request();
    }
  });

  const watcher = workspace.createFileSystemWatcher("**");
  const watching = Disposable.from(
    soon,
    watcher,
    watcher.onDidChange(note),
    watcher.onDidCreate(note),
    watcher.onDidDelete(note),
    workspace.onDidSaveTextDocument(() => (runsInARow = 0)),
  );
  token.onCancellationRequested(() => void watching.dispose());
}

/** Events come late, so their own time cannot tell. A deletion is dated by the folder above. */
function changedAt(uri: Uri): number {
  try {
    return statSync(uri.fsPath).ctimeMs;
  } catch {
    return uri.path === parentOf(uri).path ? 0 : changedAt(parentOf(uri));
  }
}
