import { spawn } from "node:child_process";
import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { removeFolder } from "../copies/disk.js";
import { exceedsDisk } from "./disk-use.js";
import { treeMemoryMb } from "./memory.js";
import { BoundedOutput } from "./output.js";
import type { ChildRequest } from "./request.js";
import type { SandboxResult } from "./sandbox.js";

const floodMb = 128;
const memoryPollMs = 100;
/** What the child itself takes before the command has done anything. */
const overheadMb = 100;

/**
 * Descriptor 3 is a pipe that only Tiller holds open, so the `read` returns when Tiller dies, even by
 * `kill -9`. A shell does the waiting because the child may be stuck in a loop.
 */
const killWithParent = `(read _ <&3; rm -rf "$0"; kill -9 0) >/dev/null 2>&1 & exec "$@" 2>&1 3<&-`;

export interface Child {
  /** A script of this folder. It starts in a private scratch folder, and reads its request from standard input. */
  script: "native-child.js" | "embedded-child.js";
  env: Record<string, string>;
}

/** Runs one command in a process group of its own, and enforces the limits from outside it. */
export async function supervise(
  child: Child,
  request: ChildRequest,
  signal: AbortSignal,
): Promise<SandboxResult> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "tiller-")));
  try {
    if (signal.aborted) return { exitCode: null, output: "", stopped: "cancel" };
    return await watch(child, scratch, request, signal);
  } finally {
    // A command can leave folders that cannot be removed, which must not cost its result.
    await removeFolder(scratch).catch(() => undefined);
  }
}

function watch(
  child: Child,
  scratch: string,
  request: ChildRequest,
  signal: AbortSignal,
): Promise<SandboxResult> {
  // The same file whether this module runs from src/ or from dist/.
  const script = fileURLToPath(new URL(`../../../dist/workspace/sandbox/${child.script}`, import.meta.url));
  const leader = spawn("/bin/sh", ["-c", killWithParent, scratch, process.execPath, script], {
    cwd: scratch,
    env: child.env,
    detached: true,
    stdio: ["pipe", "pipe", "ignore", "pipe"],
  });
  // A child that ends before it has read this says why in its output.
  leader.stdin?.on("error", () => {}).end(JSON.stringify(request));
  const output = new BoundedOutput();
  const exited = new AbortController();
  let stopped: SandboxResult["stopped"] = null;
  const stop = (reason: SandboxResult["stopped"]): void => {
    if (exited.signal.aborted) return;
    stopped = reason;
    exited.abort();
    killGroup(leader.pid);
  };

  signal.addEventListener("abort", () => stop("cancel"), { signal: exited.signal });
  const timer = setTimeout(() => stop("time"), request.timeoutMs);
  void exceedsMemory(leader.pid, request.memoryMb + overheadMb, exited.signal).then(() => stop("memory"));
  const writable = [request.folder, scratch, ...(request.home ? [request.home] : [])];
  // A disk that can no longer be measured stops the command too.
  const stopForDisk = (): void => stop("disk");
  exceedsDisk(writable, request.diskMb, exited.signal).then(stopForDisk, stopForDisk);
  leader.stdout?.on("data", (chunk: Buffer) => {
    output.add(chunk);
    if (output.totalBytes > floodMb * 1e6) stop("memory");
  });
  leader.on("error", (error) => output.add(Buffer.from(`The sandbox could not start: ${error.message}\n`)));
  leader.on("exit", () => {
    stop(null);
    // Without a process namespace (macOS), a daemon can outlive the group and hold the pipe open.
    setTimeout(() => leader.stdout?.destroy(), 5000).unref();
  });

  return new Promise((resolve) => {
    leader.on("close", (code) => {
      clearTimeout(timer);
      exited.abort();
      const flood =
        output.totalBytes > floodMb * 1e6 ? `\n[Stopped after printing over ${floodMb} MB.]\n` : "";
      resolve({ exitCode: stopped ? null : (code ?? 137), output: output.text() + flood, stopped });
    });
  });
}

/** Resolves when the processes pass the limit, or have exited. */
async function exceedsMemory(pid: number | undefined, limitMb: number, exited: AbortSignal): Promise<void> {
  while (!exited.aborted) {
    await sleep(memoryPollMs);
    if (pid !== undefined && (await treeMemoryMb(pid).catch(() => 0)) > limitMb) return;
  }
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already gone.
  }
}
