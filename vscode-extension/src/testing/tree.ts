import { Range, type TestController, type TestItem, Uri, workspace } from "vscode";
import { CASE_SUFFIX, isAtOrBelow, nameOf, parentOf } from "../files";
import { forLabel } from "../text";

/** The explorer's items: folders and cases, with their URIs as ids, made only when needed. */
export class CaseTree {
  private readonly items = new Map<string, TestItem>();

  constructor(private readonly controller: TestController) {}

  has(uri: Uri): boolean {
    return this.items.has(uri.toString());
  }

  find(uri: Uri): TestItem | undefined {
    return this.items.get(uri.toString());
  }

  /** The item of a case, made along with its folders if it is new. */
  caseItem(uri: Uri): TestItem {
    return this.find(uri) ?? this.add(uri, false);
  }

  /** Makes the items directly below a folder, or the top ones, that lead to these cases. */
  fill(folder: Uri | undefined, cases: Uri[]): void {
    for (const uri of folder ? cases.filter((each) => isAtOrBelow(each, folder)) : cases) {
      const route = [...foldersAbove(uri), uri];
      const at = route.findIndex((step) => step.toString() === folder?.toString());
      const child = folder && at < 0 ? undefined : route[at + 1];
      if (child && !this.has(child)) this.add(child, child !== uri);
    }
  }

  /** Removes every item that leads to none of these cases. */
  prune(cases: Uri[]): void {
    const kept = new Set(cases.flatMap((uri) => [...foldersAbove(uri), uri].map(String)));
    const removed = [...this.items.values()].filter((item) => !kept.has(item.id));
    for (const item of removed) {
      (item.parent?.children ?? this.controller.items).delete(item.id);
      this.items.delete(item.id);
    }
  }

  private add(uri: Uri, isFolder: boolean): TestItem {
    const above = foldersAbove(uri).at(-1);
    const parent = above && (this.find(above) ?? this.add(above, true));
    const root = workspace.workspaceFolders?.find((each) => each.uri.toString() === uri.toString());
    const name = root?.name ?? (isFolder ? nameOf(uri) : nameOf(uri).replace(CASE_SUFFIX, ""));
    const item = this.controller.createTestItem(uri.toString(), forLabel(name || nameOf(uri)), uri);
    item.canResolveChildren = isFolder;
    item.sortText = `${isFolder ? 0 : 1}${name}`;
    if (!isFolder) item.range = new Range(0, 0, 0, 0);
    (parent?.children ?? this.controller.items).add(item);
    this.items.set(item.id, item);
    return item;
  }
}

/** The folders that have items, outermost first. A workspace's only folder has none. */
function foldersAbove(uri: Uri): Uri[] {
  const root = workspace.getWorkspaceFolder(uri)?.uri;
  if (!root || root.toString() === uri.toString()) return [];
  const folders = [];
  for (let at = parentOf(uri); at.path.length > root.path.length; at = parentOf(at))
    folders.unshift(at);
  return workspace.workspaceFolders?.length === 1 ? folders : [root, ...folders];
}
