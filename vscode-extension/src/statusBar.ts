import { commands, Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import { Delay } from "./delay";
import type { State } from "./protocol";
import type { Results } from "./results";
import type { Server } from "./server/server";

const COUNTED: [State, icon: string, noun: string][] = [
  ["running", "sync~spin", "running"],
  ["passed", "pass", "passed"],
  ["failed", "error", "failed"],
  ["error", "warning", "in error"],
  ["skipped", "debug-step-over", "skipped"],
  ["xfailed", "circle-slash", "failed as expected"],
  ["stale", "history", "stale"],
];

const MENU = [
  { label: "$(run-all) Run All Cases", command: "casefile.runAll" },
  { label: "$(run-errors) Run Failed Cases", command: "casefile.rerunFailed" },
  { label: "$(debug-stop) Cancel Runs", command: "casefile.cancelRuns" },
  { label: "$(beaker) Show Test Explorer", command: "workbench.view.testing.focus" },
  { label: "$(new-file) New Case…", command: "casefile.newCase" },
  { label: "$(refresh) Restart Server", command: "casefile.restartServer" },
  { label: "$(output) Show Log", command: "casefile.showLog" },
];

export function createStatusBar(server: Server, results: Results): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "Casefile";

  function show(text: string, tooltip: string): void {
    item.text = text;
    item.tooltip = tooltip;
    item.accessibilityInformation = { label: `Casefile: ${tooltip}` };
  }

  function update(): void {
    const isStopped = server.state === "stopped";
    item.command = isStopped ? "casefile.restartServer" : "casefile.showMenu";
    item.backgroundColor = isStopped
      ? new ThemeColor("statusBarItem.warningBackground")
      : undefined;
    if (isStopped) show("$(warning) Casefile", "No server. Click to look for one again.");
    else if (server.state === "starting") show("$(loading~spin) Casefile", "Starting the server");
    else if (!workspace.isTrusted)
      show("$(shield) Casefile", "Cases are checked, but not run, in an untrusted workspace");
    else {
      const counts = COUNTED.map(([state, icon, noun]) => ({
        icon,
        noun,
        count: results.count(state),
      })).filter(({ count }) => count > 0);
      show(
        ["Casefile", ...counts.map(({ icon, count }) => `$(${icon}) ${count}`)].join(" "),
        counts.map(({ noun, count }) => `${count} ${noun}`).join(", ") || "Ready",
      );
    }
  }

  update();
  item.show();
  const soon = new Delay(100, update);
  return Disposable.from(
    item,
    soon,
    server.onDidChangeState(update),
    results.onDidChange(() => soon.request()),
    commands.registerCommand("casefile.showMenu", async () => {
      const choice = await window.showQuickPick(MENU, { title: "Casefile" });
      if (choice) await commands.executeCommand(choice.command);
    }),
  );
}
