import { type LogOutputChannel, workspace } from "vscode";
import { messageOf } from "../text";
import { fromSetting, IS_WINDOWS, isUntrusted, onPath, run, type Surroundings } from "./programs";

const NAMES = IS_WINDOWS
  ? ["py", "python", "python3"]
  : ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];

// Debian's Python lacks ensurepip, and so cannot make an environment, without python3-venv.
const PROBE = `import sys
if sys.version_info < (3, 11): sys.exit("older than 3.11")
import ensurepip, venv`;

/** A Python that can hold the server. */
export async function findPython(
  log: LogOutputChannel,
  surroundings: Surroundings,
): Promise<string | undefined> {
  const setting = workspace.getConfiguration("casefile").get<string>("pythonPath");
  const candidates = setting
    ? [await fromSetting(setting)]
    : (await Promise.all(NAMES.map(onPath))).flat();
  for (const python of candidates) {
    if (!python || (await isUntrusted(python))) continue;
    try {
      await run(python, ["-I", "-c", PROBE], { ...surroundings, timeout: 30_000 });
      log.info(`Python: ${python}`);
      return python;
    } catch (error) {
      log.info(`Python: ${python} is of no use: ${messageOf(error)}`);
    }
  }
  return undefined;
}
