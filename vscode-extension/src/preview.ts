import {
  commands,
  Disposable,
  EventEmitter,
  TabInputTextDiff,
  Uri,
  window,
  workspace,
} from "vscode";
import { isCase, nameOf } from "./files";
import { inform } from "./notify";
import { previewRequest } from "./protocol";
import type { Results } from "./results";
import type { Server } from "./server/server";

// In a remote window, VS Code rewrites "file" within any scheme that a menu's condition names.
const SCHEME = "case-preview";

export const caseBehind = (uri: Uri) =>
  uri.scheme === SCHEME ? uri.with({ scheme: "file" }) : uri;
const previewOf = (uri: Uri) => uri.with({ scheme: SCHEME });

/** Opens the case beside the text that accepting would give it. */
export async function showDiff(server: Server, uri: Uri): Promise<void> {
  const client = await server.required();
  const preview = await client?.sendRequest(previewRequest, { uri: uri.toString() });
  if (!preview) return;
  if ("reason" in preview) inform(`There is no diff for ${nameOf(uri)}: ${preview.reason}.`);
  else
    await commands.executeCommand(
      "vscode.diff",
      uri,
      previewOf(uri),
      `${nameOf(uri)}: expected ↔ actual`,
    );
}

export async function closeDiff(uri: Uri): Promise<void> {
  const id = previewOf(uri).toString();
  const tabs = window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof TabInputTextDiff && input.modified.toString() === id);
  if (tabs.length === 0) return;
  // With the case open by itself, closing the diff does not ask to save it.
  await commands.executeCommand("vscode.open", uri, { preview: false });
  await window.tabGroups.close(tabs.filter((tab) => tab.group.tabs.includes(tab)));
}

/** Keeps the right side of each diff current, so that it is always what accepting would write. */
export function providePreviews(server: Server, results: Results): Disposable {
  const changed = new EventEmitter<Uri>();
  return Disposable.from(
    changed,
    results.onDidChange(({ uri }) => changed.fire(previewOf(Uri.parse(uri)))),
    workspace.onDidChangeTextDocument(({ document: { uri } }) => {
      if (isCase(uri)) changed.fire(previewOf(uri));
    }),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(shown) {
        const uri = caseBehind(shown);
        const client = await server.running();
        const preview = await client?.sendRequest(previewRequest, { uri: uri.toString() });
        if (preview && "text" in preview) return preview.text;
        return (await workspace.openTextDocument(uri)).getText();
      },
    }),
  );
}
