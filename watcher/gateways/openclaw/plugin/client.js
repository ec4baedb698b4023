// Asks the daemon, or the command if no daemon answers, and leaves a receipt that holds no text.
import { spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";

const VERSION = 2;
const SETTINGS = "extensions/holdover/settings.json"; // not beside this file, of which the gateway may run a copy
const SOCKET_NAME = "daemon.sock";
const MAX_SOCKET_PATH_BYTES = 103; // macOS; Linux allows 107
const MAX_TEXT_CHARS = 8000;
const MAX_REPLY_CHARS = 1_000_000;
const MAX_RECEIPTS_BYTES = 65_536;

// Gone after an uninstall, which so takes effect before the gateway restarts.
export function readSettings(stateDir) {
  return attempt(() => JSON.parse(fs.readFileSync(path.join(stateDir, SETTINGS), "utf8")));
}

// Resolves to the text, or to null if none came in time. The receipt is written only once `deliver` has taken it.
export async function ask(stateDir, request, patience, deliver = () => {}) {
  const settings = readSettings(stateDir);
  if (!settings || !request.sessionKey) return null;
  const started = performance.now();
  const deadline = started + Math.max(patience, settings.patienceMs ?? 0);
  const folder = path.join(stateDir, "holdover");
  const line = JSON.stringify({ ...request, version: VERSION, text: clipped(request.text) }) + "\n";
  let reply = await call("socket", deadline, (fail) => callDaemon(folder, line, fail));
  if (!reply && performance.now() < deadline) {
    reply = await call("command", deadline, (fail) => runCommand(settings.command, folder, line, fail));
  }
  try {
    if (reply?.text) deliver(reply.text);
  } catch {
    reply = { via: "refused" };
  }
  const { op, agentId, sessionKey, messageId } = request;
  const outcome = { chars: reply?.text?.length ?? 0, via: reply?.via ?? "none", ms: Math.round(performance.now() - started) };
  attempt(() => note(folder, { at: Date.now(), op, agentId, sessionKey, messageId, ...reply?.receipt, ...outcome }));
  return reply?.text ?? null;
}

// Both ends, because an envelope comes first and a question often last.
function clipped(value) {
  const text = String(value ?? "");
  const half = MAX_TEXT_CHARS / 2;
  return (text.length > MAX_TEXT_CHARS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text).toWellFormed();
}

function call(via, deadline, open) {
  return new Promise((resolve) => {
    const fail = () => resolve(null);
    const { output, stop } = open(fail);
    // A busy gateway runs overdue timers before it reads, so let it read an answer that is already waiting.
    const giveUp = () => setImmediate(() => (fail(), attempt(stop)));
    setTimeout(giveUp, Math.max(0, Math.ceil(deadline - performance.now()) + 1)).unref();
    let received = "";
    const finish = () => resolve(replyIn(received.split("\n", 1)[0], via));
    output.setEncoding("utf8").on("error", fail).on("close", finish);
    output.on("data", (chunk) => {
      if (received.length > MAX_REPLY_CHARS) return fail();
      received += chunk;
      if (chunk.includes("\n")) finish();
    });
  }).catch(() => null);
}

// A daemon that was started before an upgrade answers with version 1.
function replyIn(line, via) {
  const { version, text, receipt } = attempt(() => JSON.parse(line)) ?? {};
  return version === VERSION && typeof text === "string" ? { text, receipt, via } : null;
}

function callDaemon(folder, line, fail) {
  let address = path.join(folder, SOCKET_NAME);
  let descriptor;
  if (Buffer.byteLength(address) > MAX_SOCKET_PATH_BYTES) {
    descriptor = fs.openSync(folder, "r");
    address = `/proc/self/fd/${descriptor}/${SOCKET_NAME}`;
  }
  const socket = new net.Socket().on("error", fail);
  if (descriptor !== undefined) socket.once("close", () => attempt(() => fs.closeSync(descriptor)));
  socket.connect({ path: address }).write(line);
  return { output: socket, stop: () => socket.destroy() };
}

function runCommand([program, ...args], folder, line, fail) {
  // Not in the gateway's own folder, from which `python -m` would import.
  const child = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "ignore"], detached: true });
  child.on("error", fail);
  child.stdin.on("error", () => {}).end(line);
  const stop = () => {
    child.stdout.destroy();
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  return { output: child.stdout, stop };
}

function note(folder, receipt) {
  const file = path.join(folder, "recalls.jsonl");
  if (attempt(() => fs.statSync(file).size) > MAX_RECEIPTS_BYTES) fs.renameSync(file, path.join(folder, "recalls.1.jsonl"));
  fs.appendFileSync(file, JSON.stringify(receipt) + "\n", { mode: 0o600 });
}

export function attempt(action) {
  try {
    return action();
  } catch {}
}
