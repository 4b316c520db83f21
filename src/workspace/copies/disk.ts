import { execFile } from "node:child_process";
import { lstat, mkdir, mkdtemp, readdir, realpath, rm, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { promisify } from "node:util";

const filesAtOnce = 32;

/** A service's PATH may hold little more than Node and git. */
async function execute(program: "rm" | "cp" | "chmod" | "grep", args: string[]): Promise<string> {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  return (await promisify(execFile)(program, args, { env, maxBuffer: 2 ** 26 })).stdout;
}

export async function eachInTurns<T>(items: T[], act: (item: T) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += filesAtOnce) {
    await Promise.all(items.slice(start, start + filesAtOnce).map(act));
  }
}

/** Commands leave folders that their owner may not write to, as Go's module cache does. */
export async function removeFolder(folder: string): Promise<void> {
  await execute("rm", ["-rf", folder]).catch(async () => {
    await execute("chmod", ["-R", "u+rwx", folder]);
    await execute("rm", ["-rf", folder]);
  });
}

/** Never by hard links, through which a command could change the original. */
export async function copyContents(from: string, to: string): Promise<void> {
  await execute("cp", ["-a", `${from}/.`, to]);
}

/** The text files in a folder that hold this text, by their paths inside it. No link is followed. */
export async function filesHolding(folder: string, text: string): Promise<string[]> {
  const args = ["-rlIF", "--null", "--devices=skip", "-e", text, folder];
  // Grep also fails when it finds nothing, or could not read some file.
  const listed = await execute("grep", args).catch((error: { code: unknown; stdout: string }) => {
    if (typeof error.code !== "number") throw error;
    return error.stdout;
  });
  return listed
    .split("\0")
    .slice(0, -1)
    .map((path) => relative(folder, path));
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
