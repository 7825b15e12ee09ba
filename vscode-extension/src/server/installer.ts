import { commands, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { complain, inform } from "../notify";
import { messageOf } from "../text";
import type { PrivateCopy } from "./privateCopy";
import type { Surroundings } from "./programs";
import { findPython } from "./python";

export const openSettings = () =>
  commands.executeCommand("workbench.action.openSettings", "@ext:casefile-lsp.casefile");

/** The dialogue around installing the private copy. */
export class Installer {
  constructor(
    private readonly log: LogOutputChannel,
    private readonly privateCopy: PrivateCopy,
    private readonly restart: (options?: { install: boolean }) => unknown,
  ) {}

  async offer(surroundings: Surroundings): Promise<void> {
    if (!(await this.python(surroundings))) return;
    inform(
      "Casefile needs its language server. Install the copy that comes with the extension? " +
        "It goes into a private environment, and pip downloads its dependencies.",
      { Install: () => this.restart({ install: true }), "Open Settings": openSettings },
    );
  }

  /** Resolves to whether it worked; if not, the user has been told why. */
  async install(surroundings: Surroundings): Promise<boolean> {
    const python = await this.python(surroundings);
    if (!python) return false;
    const abort = new AbortController();
    const title = "Installing the Casefile server…";
    try {
      await window.withProgress(
        { location: ProgressLocation.Notification, title, cancellable: true },
        (_, token) => {
          token.onCancellationRequested(() => abort.abort());
          return this.privateCopy.install(python, abort.signal);
        },
      );
      return true;
    } catch (error) {
      if (abort.signal.aborted) return false;
      this.log.error(messageOf(error));
      complain(
        `The Casefile server could not be installed. ${messageOf(error).split("\n").at(-1) ?? ""}`,
        {
          "Try Again": () => this.restart({ install: true }),
          "Show Log": () => this.log.show(),
        },
      );
      return false;
    }
  }

  private async python(surroundings: Surroundings): Promise<string | undefined> {
    const python = await findPython(this.log, surroundings);
    if (!python) {
      complain(
        "Casefile needs Python 3.11 or newer, with its venv module (python3-venv on Debian and " +
          "Ubuntu). Install it, or name it in the setting casefile.pythonPath.",
        {
          "Try Again": () => this.restart(),
          "Open Settings": openSettings,
          "Show Log": () => this.log.show(),
        },
      );
    }
    return python;
  }
}
