import { lstat, mkdir, readdir, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type FileSet, sameVersion, type Version } from "../file-set.js";
import { modes } from "../git/mirror.js";
import { foldersAbove, isCache, isDependency, isPlainPath } from "../paths.js";
import { eachInTurns, realFolder } from "./disk.js";

const maxScanned = 300_000;

export interface Found {
  /** Changes whenever the file is written. It includes the ctime, which no command can set. */
  stamp: string;
  regular: boolean;
  executable: boolean;
  bytes: number;
}

/** What a command did to a copy. A path that is gone has null. */
export type Touched = Map<string, Found | null>;

/** A task's files on disk, for commands to run in. Commands may leave anything here, so no link is followed. */
export class Copy {
  readonly folder: string;
  /** Null for a path whose content is no longer known. */
  readonly #placed = new Map<string, Version | null>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Writes only what differs from last time. Files that were never placed, such as build output, stay. */
  async sync(files: FileSet): Promise<void> {
    const stale = [...this.#placed].filter(([path, was]) => !was || !sameVersion(was, files.version(path)));
    await this.remove(stale.map(([path]) => path));
    const wanted = files
      .paths()
      .filter((path) => !this.#placed.has(path))
      .flatMap((path) => {
        const version = files.version(path);
        return version ? [{ path, version }] : [];
      });
    for (const folder of new Set(wanted.flatMap(({ path }) => foldersAbove(path)))) {
      await realFolder(join(this.folder, folder));
    }
    // Links go last: where a disk ignores case, one could otherwise stand in for another file's folder.
    const links = wanted.filter(({ version }) => version.mode === modes.link);
    const rest = wanted.filter(({ version }) => version.mode !== modes.link);
    for await (const batch of files.contents(rest)) await eachInTurns(batch, (file) => this.#place(file));
    for await (const batch of files.contents(links)) {
      for (const link of batch) if (await this.#reachable(link.path)) await this.#place(link);
    }
  }

  /** Also removes the folders that this empties, as git does. */
  async remove(paths: string[]): Promise<void> {
    await eachInTurns(paths, async (path) => {
      if (await this.#reachable(path)) await rm(join(this.folder, path), { recursive: true, force: true });
      this.#placed.delete(path);
    });
    // Innermost first. A folder that still holds something refuses, and stays.
    for (const folder of [...new Set(paths.flatMap(foldersAbove))].reverse()) {
      if (await this.#reachable(folder)) await rmdir(join(this.folder, folder)).catch(() => {});
    }
  }

  /** The next `sync` writes these paths again. */
  markStale(paths: Iterable<string>): void {
    for (const path of paths) this.#placed.set(path, null);
  }

  /** `touched` is null when there are too many files to tell. */
  async watch<T>(command: () => Promise<T>): Promise<{ result: T; touched: Touched | null }> {
    const before = await this.scan();
    const result = await command();
    const after = await this.scan();
    if (!before || !after) return { result, touched: null };
    const touched: Touched = new Map(
      [...after].filter(([path, { stamp }]) => before.get(path)?.stamp !== stamp),
    );
    for (const path of before.keys()) if (!after.has(path)) touched.set(path, null);
    return { result, touched };
  }

  /** Leaves out dependencies and caches, unless they were placed. Null if it is too large or unreadable. */
  async scan(): Promise<Map<string, Found> | null> {
    const placed = new Set([...this.#placed.keys()].flatMap((path) => [path, ...foldersAbove(path)]));
    const found = new Map<string, Found>();
    const folders = [""];
    for (const folder of folders) {
      const names = await readdir(join(this.folder, folder)).catch(() => null);
      if (!names || found.size + folders.length + names.length > maxScanned) return null;
      const paths = names
        .map((name) => (folder === "" ? name : `${folder}/${name}`))
        .filter((path) => placed.has(path) || (isPlainPath(path) && !isDependency(path) && !isCache(path)));
      await eachInTurns(paths, async (path) => {
        const stats = await lstat(join(this.folder, path)).catch(() => null);
        if (stats?.isDirectory()) folders.push(path);
        else if (stats) {
          found.set(path, {
            stamp: `${stats.ino} ${stats.size} ${stats.ctimeMs}`,
            regular: stats.isFile(),
            executable: (stats.mode & 0o100) !== 0,
            bytes: stats.size,
          });
        }
      });
    }
    return found;
  }

  async #reachable(path: string): Promise<boolean> {
    for (const folder of foldersAbove(path)) {
      if (!(await lstat(join(this.folder, folder)).catch(() => null))?.isDirectory()) return false;
    }
    return true;
  }

  async #place({ path, version, bytes }: { path: string; version: Version; bytes: Buffer }): Promise<void> {
    const target = join(this.folder, path);
    const create = async (): Promise<void> => {
      if (version.mode === modes.submodule) await mkdir(target);
      else if (version.mode === modes.link) await symlink(bytes, target);
      else
        await writeFile(target, bytes, {
          flag: "wx",
          mode: version.mode === modes.executable ? 0o755 : 0o644,
        });
    };
    await create().catch(async () => {
      await rm(target, { recursive: true, force: true });
      await create();
    });
    this.#placed.set(path, version);
  }
}
