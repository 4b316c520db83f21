import { execFile } from "node:child_process";
import { lstat, mkdir, mkdtemp, readdir, realpath, rm, rmdir, stat, statfs, unlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";

const sliceMs = 10;
export const tmpfsType = 0x01021994;

/** A service's PATH may hold little more than Node and git. */
async function execute(program: "rm" | "chmod" | "grep", args: string[], input = ""): Promise<string> {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const running = promisify(execFile)(program, args, { env, maxBuffer: 2 ** 26 });
  running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout;
}

/** For blocking calls to the disk, which cost a fraction of the others. Other work gets a turn in between. */
export async function inSlices<T>(items: Iterable<T>, act: (item: T) => void): Promise<void> {
  let endMs = performance.now() + sliceMs;
  for (const item of items) {
    act(item);
    if (performance.now() < endMs) continue;
    await setImmediate();
    endMs = performance.now() + sliceMs;
  }
}

/** Commands leave folders that their owner may not write to, as Go's module cache does. */
export async function removeFolder(folder: string): Promise<void> {
  await execute("rm", ["-rf", folder]).catch(async () => {
    await execute("chmod", ["-R", "u+rwx", folder]);
    await execute("rm", ["-rf", folder]);
  });
}

/** A file, a link or a folder, if it is there. */
export async function removePath(path: string): Promise<void> {
  const found = await lstat(path).catch(() => null);
  if (found?.isDirectory()) await rmdir(path).catch(() => removeFolder(path));
  else if (found) await unlink(path);
}

/** The files in a folder that hold one of these lines, by their paths inside it. No link is followed. */
export async function filesHolding(
  folder: string,
  lines: string[],
  kinds: "text" | "all",
): Promise<string[]> {
  // The lines may be secrets, so they are in no process's arguments.
  const args = [kinds === "text" ? "-rlIF" : "-rlF", "--null", "--devices=skip", "-f", "-", folder];
  // Grep also fails when it finds nothing, or could not read some file.
  const listed = await execute("grep", args, lines.join("\n")).catch(
    (error: { code: unknown; stdout: string }) => {
      if (typeof error.code !== "number") throw error;
      return error.stdout;
    },
  );
  return listed
    .split("\0")
    .slice(0, -1)
    .map((path) => relative(folder, path));
}

/** Whether every write in this folder shows in a file's ctime, without which no reset can be verified. */
export async function keepsChangeTimes(folder: string): Promise<boolean> {
  const [{ type }, { ctimeMs }] = await Promise.all([statfs(folder), stat(folder)]);
  // On tmpfs a write through mmap does not, and old file systems count in whole seconds.
  return type !== tmpfsType && ctimeMs % 1000 !== 0;
}

/** Makes sure of a real folder, in place of any link or file that a command left under that name. */
export async function realFolder(path: string): Promise<void> {
  const found = await lstat(path).catch(() => null);
  if (found?.isDirectory()) return;
  if (found) await rm(path);
  await mkdir(path);
}

/** A folder for this process alone. Those that killed processes left are removed. */
export async function claimFolder(parent: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  for (const name of await readdir(parent)) {
    const pid = Number(/^(\d+)-\w{6}$/.exec(name)?.[1]);
    // In a container, a restarted process gets the same id again.
    const abandoned =
      pid === process.pid ? (await stat(join(parent, name))).mtimeMs < performance.timeOrigin : !isAlive(pid);
    if (pid > 0 && abandoned) await removeFolder(join(parent, name));
  }
  return realpath(await mkdtemp(join(parent, `${process.pid}-`)));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
