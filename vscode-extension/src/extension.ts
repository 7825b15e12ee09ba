import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import { registerCommands } from "./commands";
import { isCase, isConfig } from "./files";
import { providePreviews } from "./preview";
import { Results } from "./results";
import { Server } from "./server/server";
import { createStatusBar } from "./statusBar";
import { createExplorer } from "./testing/explorer";
import { workspaceUris } from "./testing/runner";

let stop: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Casefile", { log: true });
  const results = new Results();
  // Runs from lenses and code actions go through the runner, for its trust check and its report.
  const server: Server = new Server(context, log, results, (command, args, next): unknown => {
    if (command === "casefile.runFailed") return runner.runFailed();
    if (command !== "casefile.run") return next(command, args);
    return runner.run(args.length ? args.map((uri) => Uri.parse(String(uri))) : workspaceUris());
  });
  void server.restart();
  stop = () => server.stop();
  const runner = createExplorer(server, results, context);

  context.subscriptions.push(
    log,
    createStatusBar(server, results),
    providePreviews(server, results),
    registerCommands(server, runner, results, log),
    workspace.onDidSaveTextDocument(async ({ uri }) => {
      const isWanted = workspace.getConfiguration("casefile", uri).get<boolean>("runOnSave");
      if (isWanted && workspace.isTrusted && (isCase(uri) || isConfig(uri)))
        await runner.run([uri]);
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      const affects = (name: string) => change.affectsConfiguration(`casefile.${name}`);
      if (affects("serverPath") || (affects("pythonPath") && server.state === "stopped"))
        await server.restart();
    }),
    workspace.onDidChangeWorkspaceFolders(() => server.restart()),
  );
  void commands.executeCommand("setContext", "casefile.isActive", true);
}

export const deactivate = () => stop?.();
