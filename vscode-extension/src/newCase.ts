import { existsSync } from "node:fs";
import { commands, Uri, window, workspace, WorkspaceEdit } from "vscode";
import { CASE_SUFFIX, parentOf } from "./files";
import { inform } from "./notify";
import { forNotification } from "./text";

/** Asks for a name, and starts a case of that name from the `Case` snippet. */
export async function newCase(clicked: unknown): Promise<void> {
  const folder = clicked instanceof Uri ? clicked : await defaultFolder();
  if (!folder) return;
  const fileFor = (name: string) =>
    Uri.joinPath(folder, CASE_SUFFIX.test(name) ? name : `${name}.case.yaml`);
  const name = await window.showInputBox({
    title: "New Case",
    prompt: forNotification(`A name for the case in ${workspace.asRelativePath(folder, true)}`),
    placeHolder: "rejects-empty-input",
    validateInput: (typed) =>
      existsSync(fileFor(typed.trim()).fsPath) ? "That case exists already." : undefined,
  });
  if (!name?.trim()) return;

  const file = fileFor(name.trim());
  const creation = new WorkspaceEdit();
  creation.createFile(file);
  if (!(await workspace.applyEdit(creation)))
    throw new Error(`${file.fsPath} could not be created.`);
  await commands.executeCommand("vscode.open", file, { preview: false });
  await commands.executeCommand("editor.action.insertSnippet", {
    langId: "casefile",
    name: "Case",
  });
}

async function defaultFolder(): Promise<Uri | undefined> {
  const active = window.activeTextEditor?.document.uri;
  if (active?.scheme === "file") return parentOf(active);
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) inform("Open a folder first, to hold the new case.");
  return (folders.length > 1 ? await window.showWorkspaceFolderPick() : folders[0])?.uri;
}
