/** Finds and starts programs, keeping clear of what an untrusted workspace supplies. */
import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { workspace } from "vscode";

export const IS_WINDOWS = process.platform === "win32";

export interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export const workspacePaths = () =>
  (workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);

const executable = (name: string) => (IS_WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name);

export const inEnvironment = (environment: string, name: string) =>
  path.join(environment, IS_WINDOWS ? "Scripts" : "bin", executable(name));

/** Whether the path is in an untrusted workspace, as written or through a link. */
export async function isUntrusted(file: string): Promise<boolean> {
  if (workspace.isTrusted) return false;
  const spellings = async (place: string) => [place, await realpath(place).catch(() => place)];
  const folders = (await Promise.all(workspacePaths().map(spellings))).flat();
  return (await spellings(file)).some((place) => folders.some((folder) => contains(folder, place)));
}

function contains(folder: string, file: string): boolean {
  const route = path.relative(folder, file);
  return route.split(path.sep)[0] !== ".." && !path.isAbsolute(route);
}

async function searchPath(): Promise<string[]> {
  const folders = [];
  for (const folder of (process.env.PATH ?? "").split(path.delimiter)) {
    if (path.isAbsolute(folder) && !(await isUntrusted(folder))) folders.push(folder);
  }
  return folders;
}

export async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

export async function onPath(name: string): Promise<string[]> {
  const found = [];
  for (const folder of new Set(await searchPath())) {
    const file = path.join(folder, executable(name));
    if (await isProgram(file)) found.push(file);
  }
  return found;
}

/** The program that a setting names. */
export async function fromSetting(value: string): Promise<string | undefined> {
  if (!/[\\/]/.test(value)) return (await onPath(value))[0];
  const base = workspacePaths()[0] ?? homedir();
  const expanded = value.replace(/^~(?=[\\/])/, homedir).replace("${workspaceFolder}", () => base);
  return path.resolve(base, expanded);
}

/** Nothing of the workspace can be imported or found on PATH from here. */
export async function isolated(cwd: string): Promise<Surroundings> {
  const kept = Object.entries(process.env).filter(([name]) => !/^(PYTHON.*|PATH)$/i.test(name));
  const PATH = (await searchPath()).join(path.delimiter);
  return { cwd, env: { ...Object.fromEntries(kept), PATH, PYTHONSAFEPATH: "1" } };
}

/** Resolves to what the program printed. Rejects with its error output. */
export function run(
  program: string,
  args: string[],
  options: Surroundings & { timeout?: number; signal?: AbortSignal },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { ...options, windowsHide: true },
      (error, stdout, stderr) => {
        if (error) reject(new Error(stderr.trim() || error.message.trim()));
        else resolve(stdout.trim());
      },
    );
    child.stdin?.end();
  });
}
