import { lstat, mkdtemp, readdir, rename, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { FileSet } from "../file-set.js";
import { isDependency } from "../paths.js";
import type { Copy } from "./copy.js";
import type { DiskCache } from "./disk-cache.js";
import { removeFolder } from "./disk.js";
import { bytesOnDisk, parentOf } from "./scan.js";

const idleMs = 10 * 60_000;

interface Stored {
  /** Holds each of `paths` under its index. */
  folder: string;
  paths: string[];
  /** The task's own files when it was built. */
  changed: string[];
}

/** Ignored files that a role's command made. They wait outside the copy for the task's next command, so no check sees them. */
export class BuildOutput {
  readonly #folder: string;
  readonly #cache: DiskCache;
  readonly #limitBytes: number;
  readonly #stored = new Map<string, Stored>();

  constructor(folder: string, cache: DiskCache, limitMb: number) {
    this.#folder = folder;
    this.#cache = cache;
    this.#limitBytes = limitMb * 2 ** 20;
  }

  async takeFrom(copy: Copy, files: FileSet): Promise<void> {
    const made = copy.made();
    const bytes = bytesOnDisk(made.values());
    if (made.size === 0 || bytes > this.#limitBytes) return;
    const paths = [...made.keys()].filter((path) => !made.has(parentOf(path)));
    const folder = await mkdtemp(join(this.#folder, "output-"));
    // A folder that its owner may not write to cannot be moved, and is lost.
    for (const [index, path] of paths.entries())
      await rename(join(copy.folder, path), join(folder, String(index))).catch(() => {});
    const key = keyOf(files);
    const stored = { folder, paths, changed: files.entries().map(({ path }) => path) };
    this.#stored.set(key, stored);
    const forget = (): unknown => this.#stored.get(key) === stored && this.#stored.delete(key);
    this.#cache.add(folder, { bytes, keepMs: idleMs, forget });
  }

  async returnTo(copy: Copy, files: FileSet): Promise<void> {
    const stored = this.#stored.get(keyOf(files));
    if (!stored) return;
    this.#stored.delete(keyOf(files));
    this.#cache.withdraw(stored.folder);
    try {
      for (const [index, path] of stored.paths.entries())
        await moveIn(join(stored.folder, String(index)), copy, path);
      // A file that is back as in the base must look newer than what was built from its changed version.
      for (const path of stored.changed.filter(
        (one) => copy.sourceOf(one) === "base" && copy.kindOf(one) === "file",
      )) {
        await utimes(join(copy.folder, path), new Date(), new Date());
        await copy.notice(path, { isIntact: true });
      }
    } finally {
      await removeFolder(stored.folder);
    }
  }
}

function keyOf({ workspace }: FileSet): string {
  return JSON.stringify([workspace.taskId, workspace.base]);
}

/** The task's files win over it, and so do installed dependencies. */
async function moveIn(from: string, copy: Copy, path: string): Promise<void> {
  const parent = parentOf(path);
  const stats = await lstat(from).catch(() => null);
  if (!stats || (parent !== "" && copy.kindOf(parent) !== "folder")) return;
  const source = copy.sourceOf(path);
  if (source === "folder" && stats.isDirectory() && !isDependency(path)) {
    for (const name of await readdir(from)) await moveIn(join(from, name), copy, `${path}/${name}`);
  } else if (!source || (source === "setup" && !stats.isDirectory())) {
    await rename(from, join(copy.folder, path)).then(
      () => copy.notice(path),
      () => {},
    );
  }
}
