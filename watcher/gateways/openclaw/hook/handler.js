// Runs inside the gateway on every turn, so it must never throw, and never take more than two seconds.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";

const HERE = path.dirname(fileURLToPath(import.meta.url));
const FILE_NAME = "HOLDOVER.md";
const SOCKET_NAME = "daemon.sock";
const DEADLINE_MS = 1900;
const DAEMON_HEAD_START_MS = 600;
const MAX_REPLY_CHARS = 4_000_000;
const MAX_SOCKET_PATH_BYTES = 103; // macOS; Linux allows 107
const DEFAULT_LIMITS = { bootstrapMaxChars: 20_000, bootstrapTotalMaxChars: 60_000 };
const SMALLEST_ROOM = 64; // with less left, the gateway drops a file

export default async function holdover(event) {
  try {
    // Gone after an uninstall, which so takes effect before the gateway restarts.
    const settings = readJson(path.join(HERE, "settings.json"));
    const folder = path.resolve(HERE, settings.folder);
    if (event.type === "agent" && event.action === "bootstrap") await addHandoff(event.context, folder, settings.command);
    else if (event.type === "command" && ["new", "reset"].includes(event.action)) noteReset(event, folder);
  } catch {}
}

async function addHandoff(context, folder, command) {
  const { agentId, sessionKey, sessionId } = context;
  if (!sessionKey) return;
  const others = context.bootstrapFiles.filter((file) => file.name !== FILE_NAME);
  const room = roomLeft(context.cfg, agentId, others);
  const name = createHash("sha256").update(`${agentId}\n${sessionKey}`).digest("hex").slice(0, 32) + ".json";
  const request = JSON.stringify({ version: 1, agentId, sessionKey, sessionId, room }) + "\n";
  const { text, via } =
    (await askLive(folder, command, request)) ??
    readFrozen(path.join(folder, "handoffs", name), room) ?? { text: "", via: "none" };

  const ours = { name: FILE_NAME, path: path.join(context.workspaceDir ?? "", FILE_NAME), content: text, missing: false };
  context.bootstrapFiles = text ? [...others, ours] : others;

  const receipt = { at: Date.now(), agentId, sessionKey, room, chars: text.length, via };
  publish(path.join(folder, "last-call.json"), receipt);
  if (text) publish(path.join(folder, "deliveries", name), receipt);
}

function roomLeft(cfg, agentId, files) {
  const agents = cfg?.agents;
  const listed = agents?.entries ? Object.entries(agents.entries) : (agents?.list ?? []).map((one) => [one.id, one]);
  const agent = listed.find(([id]) => String(id).toLowerCase() === agentId)?.[1];
  const limit = (key) => {
    const value = agent?.[key] ?? agents?.defaults?.[key];
    return Number.isFinite(value) && value > 0 ? Math.floor(value) : DEFAULT_LIMITS[key];
  };
  const perFile = limit("bootstrapMaxChars");
  const cost = (file) =>
    file.missing ? `[MISSING] Expected at: ${file.path}`.length : Math.min(perFile, (file.content ?? "").trimEnd().length);
  const left = files.reduce((rest, file) => rest - cost(file), limit("bootstrapTotalMaxChars"));
  return left < SMALLEST_ROOM ? 0 : Math.min(perFile, left);
}

// A slow daemon is not given up on: the command joins the race, and the first answer wins.
async function askLive(folder, command, request) {
  const deadline = performance.now() + DEADLINE_MS;
  const daemon = ask("socket", deadline, (fail) => callDaemon(folder, request, fail));
  const early = await Promise.race([daemon, new Promise((done) => after(DAEMON_HEAD_START_MS, done))]);
  if (early) return early;
  const child = ask("command", deadline, (fail) => runCommand(command, request, fail));
  return (await Promise.race([daemon, child])) ?? (await daemon) ?? (await child);
}

// Resolves to the route's answer, or to null. The route is stopped at the deadline even if it has answered.
function ask(via, deadline, open) {
  return new Promise((resolve) => {
    const fail = () => resolve(null);
    const { output, stop } = open(fail);
    after(deadline - performance.now(), () => {
      fail();
      stop();
    });
    let received = "";
    const finish = () => resolve(answerIn(received.split("\n", 1)[0], via));
    output.setEncoding("utf8").on("error", fail).on("close", finish);
    output.on("data", (chunk) => {
      if (received.length > MAX_REPLY_CHARS) return fail();
      received += chunk;
      if (chunk.includes("\n")) finish();
    });
  }).catch(() => null);
}

function answerIn(line, via) {
  const text = attempt(() => JSON.parse(line).text);
  return typeof text === "string" ? { text, via } : null;
}

function callDaemon(folder, request, fail) {
  let address = path.join(folder, SOCKET_NAME);
  let descriptor;
  if (Buffer.byteLength(address) > MAX_SOCKET_PATH_BYTES) {
    descriptor = fs.openSync(folder, "r");
    address = `/proc/self/fd/${descriptor}/${SOCKET_NAME}`;
  }
  const socket = new net.Socket().on("error", fail);
  if (descriptor !== undefined) socket.once("close", () => attempt(() => fs.closeSync(descriptor)));
  socket.connect({ path: address }).write(request);
  return { output: socket, stop: () => socket.destroy() };
}

function runCommand([program, ...args], request, fail) {
  // Not in the gateway's own folder, from which `python -m` would import.
  const child = spawn(program, args, { cwd: HERE, stdio: ["pipe", "pipe", "ignore"], detached: true });
  child.on("error", fail);
  child.stdin.on("error", () => {}).end(request);
  const stop = () => {
    child.stdout.destroy();
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  return { output: child.stdout, stop };
}

// A busy gateway runs overdue timers before it reads, so let it read an answer that is already waiting.
function after(milliseconds, action) {
  setTimeout(() => setImmediate(() => attempt(action)), Math.max(0, milliseconds)).unref();
}

function readFrozen(file, room) {
  const { version, text, expiresAt } = attempt(() => readJson(file)) ?? {};
  const usable = version === 1 && typeof text === "string" && text.length <= room && expiresAt > Date.now();
  return usable ? { text, via: "file" } : null;
}

// The next session's transcript does not exist yet when its first turn asks, so nothing else says that the user reset.
function noteReset({ action, sessionKey, context }, folder) {
  const sessionId = context?.previousSessionEntry?.sessionId;
  const line = JSON.stringify({ timestamp: new Date().toISOString(), action, sessionKey, sessionId });
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.appendFileSync(path.join(folder, "resets.jsonl"), line + "\n", { mode: 0o600 });
}

function publish(file, value) {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(temporary, JSON.stringify(value) + "\n", { mode: 0o600 });
    fs.renameSync(temporary, file);
  } catch {
    attempt(() => fs.unlinkSync(temporary));
  }
}

function readJson(file) {
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

function attempt(action) {
  try {
    return action();
  } catch {}
}
