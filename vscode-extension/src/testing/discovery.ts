import { stat } from "node:fs/promises";
import {
  Disposable,
  type TestController,
  type Tab,
  TabInputText,
  Uri,
  window,
  workspace,
} from "vscode";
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
    tree.prune([...cases, ...openCases()]);
    for (const folder of expanded) {
      if (folder && !tree.has(folder)) expanded.delete(folder);
      else tree.fill(folder, cases);
    }
  }

  /** An open case has an item, for its gutter icon, even if it is ignored or in no folder. */
  function showOpen(): void {
    for (const uri of openCases()) tree.caseItem(uri);
  }

  controller.refreshHandler = refresh;
  controller.resolveHandler = async (item) => {
    expanded.add(item?.uri);
    tree.fill(item?.uri, await (listing ??= list()));
  };
  showOpen();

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
    window.tabGroups.onDidChangeTabs(async ({ closed }) => {
      showOpen();
      const gone = casesIn(closed).map(String);
      const listed = gone.length > 0 ? await listing : undefined;
      if (listed) refreshIf(gone.some((id) => !listed.some((uri) => uri.toString() === id)));
    }),
    workspace.onDidChangeWorkspaceFolders(() => {
      tree.prune([]); // The top level depends on the number of folders.
      showOpen();
      soon.request();
    }),
    server.onDidChangeState((state) => refreshIf(state === "running" && expanded.size > 0)),
  );
}

const casesIn = (tabs: readonly Tab[]) =>
  tabs.flatMap(({ input }) =>
    input instanceof TabInputText && isCase(input.uri) ? [input.uri] : [],
  );
const openCases = () => casesIn(window.tabGroups.all.flatMap(({ tabs }) => tabs));
const isIgnoreFile = (uri: Uri) => nameOf(uri) === ".gitignore";
const isFolder = (uri: Uri) =>
  stat(uri.fsPath).then(
    (found) => found.isDirectory(),
    () => false,
  );
