import { stat } from "node:fs/promises";
import { Disposable, type TestController, type TextDocument, Uri, workspace } from "vscode";
import { Delay } from "../delay";
import { isCase, nameOf } from "../files";
import { casesBelow } from "../server/requests";
import type { Server } from "../server/server";
import type { CaseTree } from "./tree";

/** Keeps the tree in step with the server's list of cases, which is not asked for until needed. */
export function discoverCases(
  controller: TestController,
  tree: CaseTree,
  server: Server,
): Disposable {
  /** The folders whose content has been asked for; undefined is the top. */
  const expanded = new Set<Uri | undefined>();
  let listing: Promise<Uri[]> | undefined;

  async function list(): Promise<Uri[]> {
    const client = await server.running();
    if (!client) return [];
    const folders = workspace.workspaceFolders ?? [];
    return (await Promise.all(folders.map(({ uri }) => casesBelow(client, uri)))).flat();
  }

  async function refresh(): Promise<void> {
    const asked = (listing = list());
    const cases = await asked;
    if (asked !== listing) return;
    const open = workspace.textDocuments.map(({ uri }) => uri).filter(isCase);
    tree.prune([...cases, ...open]);
    for (const folder of expanded) {
      if (folder && !tree.has(folder)) expanded.delete(folder);
      else tree.fill(folder, cases);
    }
  }

  function showOpen({ uri }: TextDocument): void {
    if (isCase(uri)) tree.caseItem(uri);
  }

  controller.refreshHandler = refresh;
  controller.resolveHandler = async (item) => {
    expanded.add(item?.uri);
    tree.fill(item?.uri, await (listing ??= list()));
  };
  workspace.textDocuments.forEach(showOpen);

  const soon = new Delay(300, refresh);
  const refreshIf = (condition: boolean) => {
    if (condition) soon.request();
  };
  // A folder that is moved or deleted gives one event, and none for the cases in it.
  const watcher = workspace.createFileSystemWatcher("**");
  return Disposable.from(
    soon,
    watcher,
    watcher.onDidCreate(async (uri) =>
      refreshIf(isCase(uri) || isIgnoreFile(uri) || (await isFolder(uri))),
    ),
    watcher.onDidChange((uri) => refreshIf(isIgnoreFile(uri))),
    watcher.onDidDelete((uri) => {
      const mayBeFolder = tree.has(uri) || !nameOf(uri).includes(".");
      refreshIf(isCase(uri) || isIgnoreFile(uri) || mayBeFolder);
    }),
    workspace.onDidOpenTextDocument(showOpen),
    workspace.onDidCloseTextDocument(({ uri }) => refreshIf(isCase(uri))),
    workspace.onDidChangeWorkspaceFolders(() => {
      tree.prune([]); // The top level depends on the number of folders.
      workspace.textDocuments.forEach(showOpen);
      soon.request();
    }),
    server.onDidChangeState((state) => refreshIf(state === "running" && expanded.size > 0)),
  );
}

const isIgnoreFile = (uri: Uri) => nameOf(uri) === ".gitignore";
const isFolder = (uri: Uri) =>
  stat(uri.fsPath).then(
    (found) => found.isDirectory(),
    () => false,
  );
