import { type CancellationToken, Disposable, type TestRunRequest, Uri, workspace } from "vscode";
import { Delay } from "../delay";
import { isAtOrBelow, isCase } from "../files";
import { type Runner, urisOf, workspaceUris } from "./runner";

const NOISE = /\/(\.git|\.hg|\.venv|node_modules|__pycache__|\.\w+_cache)(\/|$)/;
/** How long after a run its own writes may still be reported by the file watcher. */
const ECHO_MS = 1500;

/**
 * Runs a changed case again, and everything requested after any other change, which may be to
 * the program.
 *
 * A change during a run may be a build that finished late, or the program writing into the project.
 * So it gets one more run, and changes during that one count only if the user saved something.
 */
export function runContinuously(
  runner: Runner,
  request: TestRunRequest,
  token: CancellationToken,
): void {
  const changed = new Map<string, Uri>();
  let isRunning = false;
  let echoesUntil = 0;
  let runsInARow = 0;

  const requested = () => (request.include ? urisOf(request.include) : workspaceUris());

  function note(uri: Uri): void {
    if (NOISE.test(`/${workspace.asRelativePath(uri, false)}`)) return;
    if (!isRunning && Date.now() > echoesUntil) runsInARow = 0;
    if (isCase(uri)) {
      const isWithin = (places: Uri[]) => places.some((place) => isAtOrBelow(uri, place));
      if (!isWithin(requested()) || isWithin(urisOf(request.exclude))) return;
    } else if (runsInARow >= 2) return;
    changed.set(uri.toString(), uri);
    soon.request();
  }

  const soon = new Delay(300, async () => {
    if (isRunning || changed.size === 0) return;
    const uris = [...changed.values()];
    changed.clear();
    isRunning = true;
    runsInARow += 1;
    try {
      await runner.run(uris.every(isCase) ? uris : requested(), request);
    } finally {
      isRunning = false;
      echoesUntil = Date.now() + ECHO_MS;
      if (!token.isCancellationRequested) soon.request();
    }
  });

  const watcher = workspace.createFileSystemWatcher("**");
  const watching = Disposable.from(
    soon,
    watcher,
    watcher.onDidChange(note),
    watcher.onDidCreate(note),
    watcher.onDidDelete((uri) => {
      if (!isCase(uri)) note(uri);
    }),
    workspace.onDidSaveTextDocument(() => (runsInARow = 0)),
  );
  token.onCancellationRequested(() => void watching.dispose());
}
