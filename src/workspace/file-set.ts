import { createHash } from "node:crypto";
import type { BytesRef } from "../core/kernel/ref.js";
import type { Change, FileKind, Tree, TreeRef } from "../core/step/tree.js";
import type { Blobs } from "../store/blobs.js";
import { type Base, modes } from "./git/mirror.js";
import { foldersAbove, isPlainPath, isWithin } from "./paths.js";
import { addTree, readTree } from "./tree.js";
import { type TaskWorkspace, threadFolder } from "./workspace.js";

type Entry = Tree[number];

/** A workspace, or a repository that is being prepared and belongs to no task yet. */
export type WorkspaceBase = Omit<TaskWorkspace, "taskId" | "blobs"> &
  Partial<Pick<TaskWorkspace, "taskId" | "blobs">>;

/** The largest file that a role can open or write. */
export const maxFileBytes = 5 * 2 ** 20;
const batchBytes = 8 * 2 ** 20;

/** One state of one file. Its content is in the task's blobs or in the mirror. */
export type Version = { mode: string; kind: FileKind } & (
  | { blob: BytesRef }
  | { oid: string; bytes: number }
);

export function sameVersion(a: Version | undefined, b: Version | undefined): boolean {
  const content = (version: Version): string => ("blob" in version ? version.blob : version.oid);
  return a && b ? a.mode === b.mode && content(a) === content(b) : a === b;
}

export function isRegular(version: Version): boolean {
  return version.mode !== modes.link && version.mode !== modes.submodule;
}

function gitObjectId(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/**
 * A task's files as a role sees them: the base, a tree laid over it, and the thread's folder.
 * Paths are keys in maps and never reach the disk, so no symbolic link can be followed.
 */
export class FileSet {
  readonly workspace: WorkspaceBase;
  readonly base: Base | null;
  readonly #overlay: Map<string, Entry>;
  readonly #thread: Map<string, BytesRef>;

  constructor(workspace: WorkspaceBase, base: Base | null, tree: Tree) {
    this.workspace = workspace;
    this.base = base;
    this.#overlay = new Map(tree.map((entry) => [entry.path, entry]));
    this.#thread = new Map(
      Object.entries(workspace.threadFiles)
        .map(([name, blob]) => [`${threadFolder}/${name}`, blob] as const)
        .filter(([path]) => isPlainPath(path)),
    );
  }

  get #blobs(): Blobs {
    if (!this.workspace.blobs) throw new Error("Only a task has blobs.");
    return this.workspace.blobs;
  }

  /** Another tree of the same task. */
  async at(tree: TreeRef): Promise<FileSet> {
    return new FileSet(this.workspace, this.base, tree === null ? [] : await readTree(this.#blobs, tree));
  }

  /** The base with only some of the tree's entries, and without the thread. */
  only(keep: (entry: Entry) => boolean): FileSet {
    return new FileSet({ ...this.workspace, threadFiles: {} }, this.base, this.entries().filter(keep));
  }

  entries(): Tree {
    return [...this.#overlay.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  entry(path: string): Entry | undefined {
    return this.#overlay.get(path);
  }

  save(): TreeRef {
    return this.#overlay.size === 0 ? null : addTree(this.#blobs, this.entries());
  }

  version(path: string): Version | undefined {
    const attached = this.#thread.get(path);
    if (attached) return { blob: attached, mode: modes.file, kind: "document" };
    const entry = this.#overlay.get(path);
    if (entry) {
      const mode = entry.executable ? modes.executable : modes.file;
      return entry.blob === null ? undefined : { blob: entry.blob, mode, kind: entry.kind };
    }
    const original = this.base?.files.get(path);
    return original && { oid: original.oid, mode: original.mode, bytes: original.bytes, kind: "code" };
  }

  /** The files that the tree or the thread holds, and not the base. */
  ownPaths(): string[] {
    return [...this.#overlay.keys(), ...this.#thread.keys()].filter((path) => this.version(path));
  }

  /** The files in a folder, at any depth, or the one file of that name. */
  paths(folder = ""): string[] {
    const own = new Set([...this.#overlay.keys(), ...this.#thread.keys()]);
    const isFolder = folder === "" || this.base?.folders.has(folder);
    if (!isFolder) own.add(folder);
    const found = [...own].filter((path) => isWithin(path, folder) && this.version(path));
    for (const path of isFolder ? (this.base?.files.keys() ?? []) : [])
      if (!own.has(path) && isWithin(path, folder)) found.push(path);
    return found.sort();
  }

  /** A file that stands where this path needs a folder, or inside a folder of this name. */
  obstacle(path: string): string | undefined {
    if (this.version(path)) return undefined;
    return foldersAbove(path).find((folder) => this.version(folder)) ?? this.paths(path)[0];
  }

  async content(version: Version): Promise<Buffer> {
    if ("blob" in version) return this.#blobs.readBytes(version.blob);
    if (version.mode === modes.submodule) return Buffer.alloc(0);
    const bytes = (await this.base?.mirror.read([version.oid]))?.get(version.oid);
    if (!bytes) throw new Error(`The object ${version.oid} is missing from the mirror.`);
    return bytes;
  }

  /** Many files with their bytes, a few megabytes and one git process at a time. */
  async *contents<File extends { version: Version }>(
    files: File[],
  ): AsyncGenerator<(File & { bytes: Buffer })[]> {
    for (let start = 0, end = 0; start < files.length; start = end) {
      const oids: string[] = [];
      for (let size = 0; end < files.length && size < batchBytes; end++) {
        const version = files[end]?.version;
        if (version && "oid" in version) oids.push(version.oid);
        size += version && "oid" in version ? version.bytes : 0;
      }
      const found = await this.base?.mirror.read(oids);
      let batch: (File & { bytes: Buffer })[] = [];
      // A blob's size is known only once it is read.
      let blobBytes = 0;
      for (const file of files.slice(start, end)) {
        const known = "oid" in file.version ? found?.get(file.version.oid) : undefined;
        const bytes = known ?? (await this.content(file.version));
        batch.push({ ...file, bytes });
        blobBytes += known ? 0 : bytes.length;
        if (blobBytes < batchBytes) continue;
        yield batch;
        [batch, blobBytes] = [[], 0];
      }
      if (batch.length > 0) yield batch;
    }
  }

  async read(path: string): Promise<Buffer | null> {
    const version = this.version(path);
    return version && isRegular(version) ? this.content(version) : null;
  }

  isOriginal(path: string, bytes: Buffer, executable: boolean): boolean {
    const original = this.base?.files.get(path);
    return (
      original?.mode === (executable ? modes.executable : modes.file) && original.oid === gitObjectId(bytes)
    );
  }

  write(path: string, bytes: Buffer, kind: FileKind, executable: boolean): void {
    if (this.isOriginal(path, bytes, executable)) this.#overlay.delete(path);
    else this.#overlay.set(path, { path, blob: this.#blobs.addBytes(bytes), kind, executable });
  }

  remove(path: string, kind: FileKind): void {
    if (this.base?.files.has(path)) this.#overlay.set(path, { path, blob: null, kind, executable: false });
    else this.#overlay.delete(path);
  }

  /** Makes a path as it is in another tree of the same task. */
  take(path: string, from: FileSet): void {
    const entry = from.entry(path);
    if (entry) this.#overlay.set(path, entry);
    else this.#overlay.delete(path);
  }

  changesSince(earlier: FileSet): Change[] {
    const touched = new Map([...earlier.#overlay, ...this.#overlay]);
    return [...touched.values()]
      .filter(({ path }) => !sameVersion(earlier.version(path), this.version(path)))
      .map(({ path, kind }): Change => {
        if (!earlier.version(path)) return { path, kind, status: "added" };
        return { path, kind, status: this.version(path) ? "changed" : "removed" };
      })
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
