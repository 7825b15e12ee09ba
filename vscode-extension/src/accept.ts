import type { TestItem, TestMessage, Uri } from "vscode";
import { isCase } from "./files";
import { inform } from "./notify";
import { closeDiff } from "./preview";
import type { Results } from "./results";
import { execute } from "./server/requests";
import type { Server } from "./server/server";
import { failureBehind } from "./testing/report";

export interface ShownFailure {
  test?: TestItem;
  message: TestMessage;
}

export async function acceptOutput(server: Server, uri: Uri): Promise<void> {
  const client = await server.required();
  if (client && (await execute(client, "casefile.accept", [uri.toString()])) && isCase(uri))
    await closeDiff(uri);
}

/** The results panel keeps old runs, whose button must not accept output that was never shown. */
export async function acceptFailure(
  server: Server,
  results: Results,
  { test, message }: ShownFailure,
): Promise<void> {
  const uri = test?.uri;
  const failure = uri && failureBehind(message, results.get(uri));
  if (!uri || !failure) {
    inform("This result is out of date: the case has changed or run again since.");
    return;
  }
  const client = await server.required();
  const part = failure.where ? [{ where: failure.where }] : [];
  if (client) await execute(client, "casefile.accept", [uri.toString(), ...part]);
}
