import path from "node:path";
import { type LogOutputChannel, workspace } from "vscode";
import { messageOf } from "../text";
import type { PrivateCopy } from "./privateCopy";
import {
  fromSetting,
  inEnvironment,
  isProgram,
  isUntrusted,
  onPath,
  run,
  type Surroundings,
  workspacePaths,
} from "./programs";

const PROGRAM = "casefile-lsp";
const PROJECT_ENVIRONMENTS = [".venv", "venv"];

/** Tries the setting, the project's environment, PATH and the private copy, in that order. */
export async function findServer(
  log: LogOutputChannel,
  privateCopy: PrivateCopy,
  surroundings: Surroundings,
): Promise<string | undefined> {
  async function firstWorking(source: string, programs: string[]) {
    if (programs.length === 0) log.info(`${source}: none`);
    for (const program of programs) {
      try {
        if (!(await isProgram(program))) throw new Error("no such program");
        // A version manager's shim, or an environment whose Python is gone, exists but fails.
        const version = await run(program, ["--version"], { ...surroundings, timeout: 30_000 });
        log.info(`${source}: using ${program} (${version})`);
        return program;
      } catch (error) {
        log.info(`${source}: ${program}: ${messageOf(error)}`);
      }
    }
    return undefined;
  }

  async function trusted(programs: string[]) {
    const kept = [];
    for (const program of programs) {
      if (await isUntrusted(program))
        log.info(`The workspace is not trusted; passing over ${program}`);
      else kept.push(program);
    }
    return kept;
  }

  const setting = workspace.getConfiguration("casefile").get<string>("serverPath");
  const named = setting ? await fromSetting(setting) : undefined;
  const allowed = await trusted(named ? [named] : []);
  const chosen = await firstWorking("Setting", allowed);
  const isPassedOver = named !== undefined && allowed.length === 0;
  if (setting && !chosen && !isPassedOver) {
    throw new Error(`casefile.serverPath is "${setting}", which is not a working server.`);
  }

  const inProject = workspacePaths().flatMap((folder) =>
    PROJECT_ENVIRONMENTS.map((name) => inEnvironment(path.join(folder, name), PROGRAM)),
  );
  return (
    chosen ??
    (await firstWorking("Project environment", await trusted(inProject))) ??
    (await firstWorking("PATH", await trusted(await onPath(PROGRAM)))) ??
    (await firstWorking("Private copy", await privateCopy.servers()))
  );
}
