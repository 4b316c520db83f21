import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";

const defaultTimeoutMs = 10 * 60_000;
const defaultMaxBytes = 256 * 2 ** 20;
const inherited = /^(PATH|HOME|TMPDIR|SSH_AUTH_SOCK|GIT_SSH_COMMAND|GIT_SSL_CAINFO|(https?|no|all)_proxy)$/i;

/** Git reads its settings from the environment, which has not seen `.env`. */
export function passToGit(variables: Record<string, string | undefined>): void {
  for (const name of ["GIT_SSH_COMMAND", "SSH_AUTH_SOCK", "GIT_SSL_CAINFO"])
    if (variables[name]) process.env[name] = variables[name];
}

const fixedConfig = {
  "core.hooksPath": devNull,
  "core.attributesFile": devNull,
  "core.fsmonitor": "false",
  "core.quotePath": "false",
  // A task may still need a commit that its branch has since left behind.
  "gc.auto": "0",
  "maintenance.auto": "false",
};

/**
 * A mirror's second folder of objects, for what was fetched by a commit's id and so may be a fork's.
 * Git on the host reads both. Commands are never shown this one.
 */
export const apartObjects = "apart";

export interface GitOptions {
  /** By default a mirror's `objects` and `apartObjects` are both read, and the first is written. */
  objects?: "mainOnly" | "writeApart";
  input?: Buffer;
  /** Passed in the environment, so that a secret here is in no process's arguments. */
  config?: Record<string, string>;
  signal?: AbortSignal | undefined;
  timeoutMs?: number;
  maxBytes?: number;
}

export interface GitResult {
  /** Null when git was stopped: at the time limit, or once it had written `maxBytes`. */
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

/**
 * Git on the host only ever works in bare repositories that Tiller made, with nobody's
 * configuration. It never sees a folder that a command ran in, so nothing that a model writes can make it run a program.
 */
function spawnGit(
  gitFolder: string,
  args: string[],
  options: GitOptions = {},
): ChildProcessWithoutNullStreams {
  const config = Object.entries({ ...fixedConfig, ...options.config });
  const child = spawn("git", args, {
    cwd: gitFolder,
    timeout: options.timeoutMs ?? defaultTimeoutMs,
    signal: options.signal,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => inherited.test(name))),
      ...Object.fromEntries(config.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
      ...Object.fromEntries(config.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
      ...objectFolders(gitFolder, options),
      GIT_CONFIG_COUNT: String(config.length),
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      GIT_DIR: gitFolder,
      GIT_TERMINAL_PROMPT: "0",
      LC_ALL: "C.UTF-8",
    },
  });
  // Git may exit without reading its input; its exit status then says why.
  child.stdin.on("error", () => {}).end(options.input);
  return child;
}

function objectFolders(gitFolder: string, { objects }: GitOptions): Record<string, string> {
  if (objects === "writeApart")
    return { GIT_OBJECT_DIRECTORY: apartObjects, GIT_ALTERNATE_OBJECT_DIRECTORIES: "objects" };
  const readsApart = objects !== "mainOnly" && existsSync(join(gitFolder, apartObjects));
  return readsApart ? { GIT_ALTERNATE_OBJECT_DIRECTORIES: apartObjects } : {};
}

/** Lets one repository read all that a mirror holds. */
export async function borrowObjects(gitFolder: string, mirrorFolder: string): Promise<void> {
  const folders = ["objects", apartObjects].map((name) => join(mirrorFolder, name));
  await writeFile(join(gitFolder, "objects/info/alternates"), folders.filter(existsSync).join("\n"));
}

export function tryGit(gitFolder: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(gitFolder, args, options);
    const chunks: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    const settle = (exitCode: number | null): void =>
      resolve({ exitCode, stdout: Buffer.concat(chunks), stderr: stderr.trim() });
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > (options.maxBytes ?? defaultMaxBytes)) child.kill();
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-2000);
    });
    child.on("error", (error) => {
      if (options.signal?.aborted) return reject(options.signal.reason);
      const cause = sentence("workspace.noGit", { said: error.message });
      reject(new JobFault({ kind: "lasting", cause }));
    });
    // A transport that outlives a stopped git would keep the pipes open.
    child.on("exit", (exitCode) => exitCode === null && settle(null));
    child.on("close", settle);
  });
}

/** For commands that fail only through a bug or a broken disk. */
export async function git(gitFolder: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const result = await tryGit(gitFolder, args, options);
  if (result.exitCode !== 0) throw new Error(`git ${args[0]} failed: ${result.stderr || "it was stopped"}`);
  return result.stdout;
}

/** Writes the minimum that git accepts as a bare repository. Unlike `git init` it takes no process, and can be repeated at any time. */
export async function makeBare(gitFolder: string): Promise<void> {
  await mkdir(join(gitFolder, "objects", "info"), { recursive: true, mode: 0o700 });
  await mkdir(join(gitFolder, "refs"), { recursive: true });
  // Written whole or not at all: git rejects a folder whose HEAD a crash has left empty.
  const draft = join(gitFolder, `HEAD.${randomUUID()}`);
  await writeFile(draft, "ref: refs/heads/unborn\n");
  await rename(draft, join(gitFolder, "HEAD"));
}
