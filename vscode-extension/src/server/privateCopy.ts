import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { inEnvironment, isolated, run } from "./programs";

const PREFIX = "server-";
const FINISHED = "finished";
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * The carried wheel, installed into an environment in the extension's storage.
 *
 * Each attempt gets a new folder, named after the wheel's content and marked as its last step, so
 * neither an interrupted install nor one in another window can be mistaken for a good one.
 */
export class PrivateCopy {
  constructor(
    private readonly wheelFolder: string,
    private readonly storage: string,
  ) {}

  /** The servers that were installed from the wheel that is carried now. */
  async servers(): Promise<string[]> {
    const prefix = await this.prefix();
    const current = (await this.finished()).filter((folder) => folder.startsWith(prefix));
    return current.map((folder) => inEnvironment(folder, "casefile-lsp"));
  }

  async isOutdated(): Promise<boolean> {
    return (await this.finished()).length > 0 && (await this.servers()).length === 0;
  }

  async install(python: string, signal: AbortSignal): Promise<void> {
    await mkdir(this.storage, { recursive: true });
    const folder = await mkdtemp(await this.prefix());
    const options = { ...(await isolated(this.storage)), signal };
    try {
      await run(python, ["-I", "-m", "venv", folder], options);
      const pipInstall = [
        "-I",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-input",
        await this.wheel(),
      ];
      await run(inEnvironment(folder, "python"), pipInstall, options);
      await writeFile(path.join(folder, FINISHED), "");
    } catch (error) {
      await remove(folder);
      throw error;
    }
    await this.removeOld();
  }

  /** A recent folder may be in use by another window. */
  private async removeOld(): Promise<void> {
    for (const folder of await this.folders()) {
      if (Date.now() - (await stat(folder)).mtimeMs > DAY_MS) await remove(folder);
    }
  }

  private async folders(): Promise<string[]> {
    const names = existsSync(this.storage) ? await readdir(this.storage) : [];
    return names
      .filter((name) => name.startsWith(PREFIX))
      .map((name) => path.join(this.storage, name));
  }

  private async finished(): Promise<string[]> {
    return (await this.folders()).filter((folder) => existsSync(path.join(folder, FINISHED)));
  }

  private async wheel(): Promise<string> {
    const name = (await readdir(this.wheelFolder)).find((entry) => entry.endsWith(".whl"));
    if (!name) throw new Error(`There is no wheel in ${this.wheelFolder}.`);
    return path.join(this.wheelFolder, name);
  }

  private async prefix(): Promise<string> {
    const digest = createHash("sha256")
      .update(await readFile(await this.wheel()))
      .digest("hex");
    return path.join(this.storage, `${PREFIX}${digest.slice(0, 12)}-`);
  }
}

/** Windows refuses to remove a folder that is in use; a later install tries again. */
const remove = (folder: string) =>
  rm(folder, { recursive: true, force: true }).catch(() => undefined);
