import { EventEmitter, type ExtensionContext, type LogOutputChannel, workspace } from "vscode";
import {
  type ExecuteCommandSignature,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { OUR_FILES } from "../files";
import { complain } from "../notify";
import { resultNotification } from "../protocol";
import type { Results } from "../results";
import { messageOf } from "../text";
import { Installer, openSettings } from "./installer";
import { PrivateCopy } from "./privateCopy";
import { isolated, type Surroundings, workspacePaths } from "./programs";
import { findServer } from "./search";

export type ServerState = "starting" | "running" | "stopped";
type CommandMiddleware = (
  command: string,
  args: unknown[],
  next: ExecuteCommandSignature,
) => unknown;

/** The life of the language server: finding, starting and stopping it, one step at a time. */
export class Server {
  state: ServerState = "starting";
  private readonly stateChanged = new EventEmitter<ServerState>();
  readonly onDidChangeState = this.stateChanged.event;

  private client?: LanguageClient;
  private queue: Promise<void> = Promise.resolve();
  private readonly privateCopy: PrivateCopy;
  private readonly installer: Installer;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly results: Results,
    private readonly executeCommand: CommandMiddleware,
  ) {
    this.privateCopy = new PrivateCopy(
      context.asAbsolutePath("out/server"),
      context.globalStorageUri.fsPath,
    );
    this.installer = new Installer(log, this.privateCopy, (options) => this.restart(options));
  }

  /** Waits for a start that is under way. Undefined if there is no server. */
  async running(): Promise<LanguageClient | undefined> {
    await this.queue;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** For what the user asked for: without a server, looks again, and says so if there is none. */
  async required(): Promise<LanguageClient | undefined> {
    if (!(await this.running())) await this.restart();
    return this.running();
  }

  restart({ install } = { install: false }): Promise<void> {
    return this.enqueue(async () => {
      await this.stopClient();
      this.setState("starting");
      await this.start(install);
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.stopClient());
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(step)
      .catch((error: unknown) => {
        this.log.error(messageOf(error));
        complain(`The Casefile server did not start: ${messageOf(error)}`, {
          "Open Settings": openSettings,
          "Show Log": () => this.log.show(),
        });
      })
      .then(() => this.setState(this.client?.isRunning() ? "running" : "stopped"));
    return this.queue;
  }

  private async start(install: boolean): Promise<void> {
    const apart = await isolated(this.context.extensionPath);
    // In the project's folder, a version manager picks the project's Python.
    const surroundings = workspace.isTrusted
      ? { cwd: workspacePaths()[0] ?? apart.cwd, env: process.env }
      : apart;
    const find = () => findServer(this.log, this.privateCopy, surroundings);

    let program = await find();
    if (!program && (install || (await this.privateCopy.isOutdated()))) {
      if (!(await this.installer.install(apart))) return;
      program = await find();
      if (!program) throw new Error("the installed copy does not work.");
    }
    if (program) await this.connect(program, surroundings);
    else await this.installer.offer(apart);
  }

  private async connect(command: string, options: Surroundings): Promise<void> {
    const client = new LanguageClient(
      "casefile",
      "Casefile",
      { command, options },
      {
        documentSelector: [{ scheme: "file", pattern: OUR_FILES }],
        initializationOptions: { results: true, diffCommand: "casefile.showDiff" },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: { executeCommand: this.executeCommand },
      },
    );
    client.onNotification(resultNotification, (result) => this.results.record(result));
    // The client restarts a crashed server by itself.
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      this.setState(
        newState === State.Running
          ? "running"
          : newState === State.Starting
            ? "starting"
            : "stopped",
      );
    });
    this.client = client;
    await client.start();
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // One that does not stop in time is killed, which serves as well.
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  private setState(state: ServerState): void {
    if (state === this.state) return;
    this.state = state;
    if (state !== "running") this.results.clear();
    this.stateChanged.fire(state);
  }
}
