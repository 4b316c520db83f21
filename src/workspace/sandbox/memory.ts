import { execFile } from "node:child_process";
import { readdir, readFile, statfs } from "node:fs/promises";
import { promisify } from "node:util";
import { tmpfsType } from "../copies/disk.js";

/** The memory held by a process and all its descendants. */
export async function treeMemoryMb(pid: number): Promise<number> {
  if (process.platform !== "linux") return (await psTreeKb(pid)) / 1024;
  const pids = [String(pid)];
  for (const parent of pids) pids.push(...(await childrenOf(parent)));
  const sizesKb = await Promise.all([...pids.map(residentKb), inMemoryFilesKb(pids.at(-1) ?? "self")]);
  return sizesKb.reduce((sum, size) => sum + size, 0) / 1024;
}

/** Empty if the process has ended, as it may between any two reads. */
function readProc(pid: string, file: string): Promise<string> {
  return readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
}

async function childrenOf(pid: string): Promise<string[]> {
  const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(threads.map((thread) => readProc(pid, `task/${thread}/children`)));
  return lists.join(" ").match(/\d+/g) ?? [];
}

/** Mapped program files are left out: they are shared, and would count once for each process. */
async function residentKb(pid: string): Promise<number> {
  const sizes = (await readProc(pid, "status")).matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
  return [...sizes].reduce((sum, [, size]) => sum + Number(size), 0);
}

/** The native sandbox hides folders behind empty in-memory ones, which a command can fill. */
async function inMemoryFilesKb(pid: string): Promise<number> {
  const [inside, outside] = await Promise.all([readProc(pid, "mountinfo"), readProc("self", "mountinfo")]);
  let totalKb = 0;
  for (const [, device, folder] of inside.matchAll(/^\d+ \d+ (\S+) \/ (\S+) rw.* - tmpfs /gm)) {
    if (outside.includes(` ${device} `)) continue;
    const usage = await statfs(`/proc/${pid}/root${folder}`).catch(() => null);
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
