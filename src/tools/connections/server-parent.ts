import { spawn } from "node:child_process";
import { pipeline } from "node:stream/promises";
import { boundedLines } from "./bounded-lines.js";

// Runs a stdio server in a process group of its own, and ends the whole group when standard input
// closes, as it does however Tiller ends. Many servers ignore that signal, and npx leaves its child behind.

const graceMs = 1000;
const [command = "", ...args] = process.argv.slice(2);
const server = spawn(command, args, { detached: true, stdio: ["pipe", "pipe", "inherit"] });
const relayed = pipeline(server.stdout, boundedLines, process.stdout, { end: false }).catch(stop);

function signalGroup(signal: NodeJS.Signals): void {
  try {
    if (server.pid !== undefined) process.kill(-server.pid, signal);
  } catch {
    // The group has ended already.
  }
}

function exit(): never {
  signalGroup("SIGKILL");
  process.exit();
}

function stop(): void {
  signalGroup("SIGTERM");
  setTimeout(exit, graceMs);
}

/** What the server wrote last is still on its way, unless a child that left the group holds the pipe open. */
function finish(): void {
  signalGroup("SIGKILL");
  setTimeout(exit, graceMs);
  void relayed.then(() => process.stdout.write("", exit));
}

server.on("exit", finish).on("error", (error) => process.stderr.write(`${error.message}\n`, exit));
server.stdin.on("error", stop);
// Not a pipe, which would stop reading, and so miss the end, if the server did.
process.stdin.on("data", (chunk) => server.stdin.write(chunk)).on("close", stop);
process.on("SIGTERM", stop).on("SIGHUP", stop);
// Ctrl-C reaches this process too, and Tiller may still be finishing a call.
process.on("SIGINT", () => {});
