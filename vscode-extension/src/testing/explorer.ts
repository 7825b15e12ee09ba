import { type ExtensionContext, TestRunProfileKind, tests } from "vscode";
import type { Results } from "../results";
import type { Server } from "../server/server";
import { runContinuously } from "./continuous";
import { discoverCases } from "./discovery";
import { Mirror } from "./mirror";
import { Runner, urisOf, workspaceUris } from "./runner";
import { CaseTree } from "./tree";

/** Sets up the Test Explorer, and returns the runner that reports to it. */
export function createExplorer(
  server: Server,
  results: Results,
  { subscriptions }: ExtensionContext,
): Runner {
  const controller = tests.createTestController("casefile", "Casefile");
  const profile = controller.createRunProfile(
    "Run",
    TestRunProfileKind.Run,
    async (request, token) => {
      if (request.continuous) runContinuously(runner, request, token);
      else await runner.run(request.include ? urisOf(request.include) : workspaceUris(), request);
    },
    true,
  );
  profile.supportsContinuousRun = true;

  const tree = new CaseTree(controller);
  const mirror = new Mirror(controller, profile, tree, results);
  const runner = new Runner(controller, profile, tree, mirror, server);
  subscriptions.push(controller, mirror, discoverCases(controller, tree, server));
  return runner;
}
