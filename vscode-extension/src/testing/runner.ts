import {
  commands,
  type TestController,
  type TestItem,
  type TestRunProfile,
  TestRunRequest,
  type Uri,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { isAtOrBelow, isCase, isConfig, parentOf } from "../files";
import { complain, inform, warn } from "../notify";
import type { Counts, ServerCommand } from "../protocol";
import { casesBelow, execute } from "../server/requests";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import type { Mirror } from "./mirror";
import type { CaseTree } from "./tree";

export const urisOf = (items: readonly TestItem[] = []) => items.flatMap(({ uri }) => uri ?? []);
export const workspaceUris = () => (workspace.workspaceFolders ?? []).map(({ uri }) => uri);

/** Every run starts here, be it from a lens, a command, a save or the explorer. */
export class Runner {
  constructor(
    private readonly controller: TestController,
    private readonly profile: TestRunProfile,
    private readonly tree: CaseTree,
    private readonly mirror: Mirror,
    private readonly server: Server,
  ) {}

  /** Runs cases, folders, or the folders of configs. */
  async run(targets: Uri[], request?: TestRunRequest): Promise<void> {
    const client = await this.clientForRun();
    if (!client) return;
    const places = targets.map((uri) => (isConfig(uri) ? parentOf(uri) : uri));
    const listed = await Promise.all(
      places.map(async (uri) => (isCase(uri) ? [uri] : casesBelow(client, uri))),
    );
    const excluded = urisOf(request?.exclude);
    const cases = listed.flat().filter((uri) => !excluded.some((each) => isAtOrBelow(uri, each)));
    if (cases.length === 0) {
      inform("No cases found. A case is a file named *.case.yaml.");
      return;
    }
    // A lens shows one case's result in place, so only a suite brings up the results panel.
    const items = cases.map((uri) => this.tree.caseItem(uri));
    const named = places.flatMap((uri) => this.tree.find(uri) ?? []);
    request ??= this.request(named.length === places.length ? named : items, places.every(isCase));
    await this.send(client, "casefile.run", excluded.length ? cases : places, request, cases);
  }

  async runFailed(): Promise<void> {
    const client = await this.clientForRun();
    if (!client) return;
    const counts = await this.send(
      client,
      "casefile.runFailed",
      [],
      this.request(undefined, false),
    );
    if (counts && Object.values(counts).every((count) => count === 0))
      inform("No case has failed.");
  }

  private request(items: TestItem[] | undefined, preserveFocus: boolean): TestRunRequest {
    return new TestRunRequest(items, [], this.profile, false, preserveFocus);
  }

  /** Without `cases`, the server chooses them. */
  private async send(
    client: LanguageClient,
    command: ServerCommand,
    args: Uri[],
    request: TestRunRequest,
    cases?: Uri[],
  ): Promise<Counts | undefined> {
    // Not persisted: after a reload the server has no results, so the explorer must have none.
    const run = this.controller.createTestRun(request, undefined, false);
    const ids = cases && new Set(cases.map(String));
    const covers = (uri: Uri) => ids?.has(uri.toString()) ?? true;
    try {
      return (await this.mirror.during(run, cases ?? [], covers, () =>
        execute(client, command, args.map(String), run.token),
      )) as Counts;
    } catch (error) {
      if (!run.token.isCancellationRequested && client.isRunning())
        complain(`The run failed: ${messageOf(error)}`);
      return undefined;
    }
  }

  private async clientForRun(): Promise<LanguageClient | undefined> {
    if (workspace.isTrusted) return this.server.required();
    warn("Cases run programs, so they run only in a trusted workspace.", {
      "Manage Workspace Trust": () => commands.executeCommand("workbench.trust.manage"),
    });
    return undefined;
  }
}
