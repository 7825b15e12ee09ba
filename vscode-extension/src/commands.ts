/** The extension's own commands. The language client registers the server's under other ids. */
import { commands, Disposable, type LogOutputChannel, type TestItem, Uri, window } from "vscode";
import { acceptFailure, acceptOutput, type ShownFailure } from "./accept";
import { isCase, isConfig, parentOf } from "./files";
import { newCase } from "./newCase";
import { inform } from "./notify";
import { caseBehind, showDiff } from "./preview";
import type { Results } from "./results";
import { execute } from "./server/requests";
import type { Server } from "./server/server";
import { type Runner, workspaceUris } from "./testing/runner";

/** What a lens, a menu or a test item passes. The palette and keys pass nothing. */
type Subject = string | Uri | TestItem | undefined;

function uriOf(subject: Subject): Uri | undefined {
  if (typeof subject === "string") return Uri.parse(subject);
  const uri = subject instanceof Uri ? subject : subject?.uri;
  return uri && caseBehind(uri);
}

const activeUri = () => uriOf(window.activeTextEditor?.document.uri);

/** A command on what was clicked, or else on the case or config in the active editor. */
function onSubject(action: (uri: Uri) => Promise<void>) {
  return async (subject: Subject) => {
    const active = activeUri();
    const uri =
      uriOf(subject) ?? (active && (isCase(active) || isConfig(active)) ? active : undefined);
    if (uri) await action(uri);
    else inform("Open a case first: a file named *.case.yaml.");
  };
}

export function registerCommands(
  server: Server,
  runner: Runner,
  results: Results,
  log: LogOutputChannel,
): Disposable {
  /** The file explorer passes what was clicked, then everything that is selected. */
  const runSelection =
    (fallback: (subject: Subject) => unknown) => (subject: Subject, selection: unknown) =>
      Array.isArray(selection) && selection.length > 1
        ? runner.run(selection as Uri[])
        : fallback(subject);

  const handlers: Record<string, (...args: never[]) => unknown> = {
    runCase: runSelection(onSubject((uri) => runner.run([uri]))),
    runFolder: runSelection((subject) => {
      const active = activeUri();
      const folder = uriOf(subject) ?? (active?.scheme === "file" ? parentOf(active) : undefined);
      return runner.run(folder ? [folder] : workspaceUris());
    }),
    runAll: () => runner.run(workspaceUris()),
    rerunFailed: () => runner.runFailed(),
    cancelRuns: async () => {
      const client = await server.running();
      if (client) await execute(client, "casefile.cancel", []);
    },
    acceptOutput: onSubject((uri) => acceptOutput(server, uri)),
    acceptFailure: (shown: ShownFailure) => acceptFailure(server, results, shown),
    showDiff: onSubject((uri) => showDiff(server, uri)),
    newCase,
    restartServer: () => server.restart(),
    showLog: () => log.show(),
  };
  return Disposable.from(
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`casefile.${name}`, handler as () => unknown),
    ),
  );
}
