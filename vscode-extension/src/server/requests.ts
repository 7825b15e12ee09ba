import { Uri, type CancellationToken } from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { listRequest, type ServerCommand } from "../protocol";

export function execute(
  client: LanguageClient,
  command: ServerCommand,
  args: unknown[],
  token?: CancellationToken,
): Promise<unknown> {
  return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args }, token);
}

export async function casesBelow(client: LanguageClient, folder: Uri): Promise<Uri[]> {
  const { cases } = await client.sendRequest(listRequest, { uri: folder.toString() });
  return cases.map((uri) => Uri.parse(uri));
}
