import { execFile } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { promisify } from "node:util";

/** The memory held by a process and all its descendants. */
export async function treeMemoryMb(pid: number): Promise<number> {
  return (await (process.platform === "linux" ? procTreeKb(pid) : psTreeKb(pid))) / 1024;
}

async function procTreeKb(pid: number): Promise<number> {
  // A process may end between any two reads.
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(threads.map((thread) => read(`task/${thread}/children`)));
  const children = lists.join(" ").match(/\d+/g) ?? [];
  // Mapped program files are left out: they are shared, and would count once for each process.
  const own = [...(await read("status")).matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)];
  let totalKb = own.reduce((sum, match) => sum + Number(match[1]), 0);
  for (const child of children) totalKb += await procTreeKb(Number(child));
  return totalKb;
}

async function psTreeKb(group: number): Promise<number> {
  const { stdout } = await promisify(execFile)("/bin/ps", ["-A", "-o", "pgid=,rss="]);
  return [...stdout.matchAll(new RegExp(`^\\s*${group}\\s+(\\d+)`, "gm"))].reduce(
    (sum, row) => sum + Number(row[1]),
    0,
  );
}
