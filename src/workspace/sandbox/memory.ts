import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { promisify } from "node:util";
import { inSlices, tmpfsType } from "../copies/disk.js";

/** The memory held by a process and all its descendants. */
export async function treeMemoryMb(pid: number): Promise<number> {
  if (process.platform !== "linux") return (await psTreeKb(pid)) / 1024;
  const pids = [String(pid)];
  let totalKb = 0;
  // This runs ten times a second beside every command, so it uses the cheap, blocking calls.
  await inSlices(pids, (one) => {
    pids.push(...childrenOf(one));
    totalKb += residentKb(one);
  });
  return (totalKb + inMemoryFilesKb(pids.at(-1) ?? "self")) / 1024;
}

/** A process may end between any two reads. */
function unlessEnded<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readProc(pid: string, file: string): string {
  return unlessEnded(() => readFileSync(`/proc/${pid}/${file}`, "utf8")) ?? "";
}

function childrenOf(pid: string): string[] {
  const threads = unlessEnded(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.flatMap((thread) => readProc(pid, `task/${thread}/children`).match(/\d+/g) ?? []);
}

/** Mapped program files are left out: they are shared, and would count once for each process. */
function residentKb(pid: string): number {
  const sizes = readProc(pid, "status").matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
  return [...sizes].reduce((sum, [, size]) => sum + Number(size), 0);
}

/** The native sandbox hides folders behind empty in-memory ones, which a command can fill. */
function inMemoryFilesKb(pid: string): number {
  const [inside, outside] = [readProc(pid, "mountinfo"), readProc("self", "mountinfo")];
  let totalKb = 0;
  for (const [, device, folder] of inside.matchAll(/^\d+ \d+ (\S+) \/ (\S+) rw.* - tmpfs /gm)) {
    if (outside.includes(` ${device} `)) continue;
    const usage = unlessEnded(() => statfsSync(`/proc/${pid}/root${folder}`));
    if (usage?.type === tmpfsType) totalKb += ((usage.blocks - usage.bfree) * usage.bsize) / 1024;
  }
  return totalKb;
}

async function psTreeKb(group: number): Promise<number> {
  const { stdout } = await promisify(execFile)("/bin/ps", ["-A", "-o", "pgid=,rss="]);
  return [...stdout.matchAll(new RegExp(`^\\s*${group}\\s+(\\d+)`, "gm"))].reduce(
    (sum, row) => sum + Number(row[1]),
    0,
  );
}
