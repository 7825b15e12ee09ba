// Calls a casefile-runner executor.
//
//   node_agent.mjs MODULE serve FD     one JSON line in and one out for each case, on that socket
//   node_agent.mjs MODULE once [FILE]  one request on stdin; the reply goes to FILE, or is acted out
//
// Replies never use stdout, so nothing that the executor prints can corrupt them.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Importing `node:fs` would also load its streams and promises.
const { readFileSync, readSync, writeFileSync } = createRequire(import.meta.url)("fs");

const NEWLINE = 10;
const [modulePath, mode, destination] = process.argv.splice(2);
const exit = process.exit.bind(process);
const describe = (error) => String(error?.stack ?? error).replace(/\n +at .*(node:|node_agent).*/g, "");
const settle = () => new Promise((resolve) => setImmediate(resolve));

async function load() {
  try {
    const executor = (await import(pathToFileURL(modulePath).href)).default;
    if (typeof executor === "function") return { executor };
    return { loadError: "Its default export is not a function." };
  } catch (error) {
    return { loadError: describe(error) };
  }
}

function replaceEnv(env) {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
}

function encodeStream(name, value) {
  if (typeof value === "string" || value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  throw new TypeError(`The executor's result must have \`${name}\` as a string.`);
}

async function run(executor, { files, args, stdin, env, cwd }, addedOnImport) {
  try {
    process.chdir(cwd);
    process.umask(0o022);
    replaceEnv({ ...addedOnImport, ...env });
    const result = await executor(files, args, { stdin, env, cwd });
    const streams = { stdout: encodeStream("stdout", result?.stdout), stderr: encodeStream("stderr", result?.stderr) };
    if (!Number.isInteger(result.exitCode)) throw new TypeError("The executor's result must have `exitCode` as an integer.");
    return { ...streams, exitCode: result.exitCode };
  } catch (error) {
    return { error: describe(error) };
  }
}

const envBefore = { ...process.env };
const { executor, loadError } = await load();
const addedOnImport = Object.fromEntries(Object.entries(process.env).filter(([name]) => !(name in envBefore)));

// Blocking is quicker than a stream, and between cases nothing else has a right to run.
function receive(fd, buffer) {
  const chunks = [];
  do {
    const size = readSync(fd, buffer);
    if (size === 0) exit(0);
    chunks.push(Buffer.from(buffer.subarray(0, size)));
  } while (chunks.at(-1).at(-1) !== NEWLINE);
  return JSON.parse(Buffer.concat(chunks));
}

if (mode === "serve") {
  const fd = Number(destination);
  const buffer = Buffer.allocUnsafe(1 << 16);
  const send = (message) => writeFileSync(fd, JSON.stringify(message) + "\n");
  const pendingWork = () => process.getActiveResourcesInfo().filter((kind) => !/Pipe|Write|CloseReq/.test(kind)).length;
  await settle();
  const usual = pendingWork();
  send({ loadError });
  while (true) {
    const reply = await run(executor, receive(fd, buffer), addedOnImport);
    await settle();
    // A timer or child left behind could disturb the next case, which must then get a new worker.
    send({ ...reply, isSpent: pendingWork() > usual });
  }
}

const reply = loadError ? { loadError } : await run(executor, JSON.parse(readFileSync(0, "utf8")), addedOnImport);
if (destination) {
  writeFileSync(destination, JSON.stringify(reply));
  exit(0);
}
process.stdout.write(Buffer.from(reply.stdout ?? "", "base64"));
process.stderr.write(reply.loadError ?? reply.error ?? Buffer.from(reply.stderr, "base64"));
process.exitCode = reply.exitCode ?? 1;
