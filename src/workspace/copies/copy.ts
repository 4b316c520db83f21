import { hash } from "node:crypto";
import { lstatSync, lutimesSync, mkdirSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type FileSet, isRegular, type Version } from "../file-set.js";
import { asInClone, attributeFiles } from "../git/attributes.js";
import { modes } from "../git/mirror.js";
import { foldersAbove, isCache, isDependency, isManifest, isPlainPath } from "../paths.js";
import { inSlices, removePath } from "./disk.js";
import { type Installed, placeInstalled } from "./installation.js";
import { type Found, inspect, type Listing, parentOf, scan } from "./scan.js";

const maxAdded = 300_000;

/** What a command did to a copy's files, but for dependencies and caches. A path that is gone has null. */
export type Touched = Map<string, Found | null>;

/** Where a path's content came from. `id` is the same only for the same content. */
interface Source {
  from: "folder" | "setup" | "history" | "base" | "task";
  id: string;
}
const plainFolder: Source = { from: "folder", id: "folder" };
const fromSetup: Source = { from: "setup", id: "setup" };

interface Contents {
  files?: FileSet | undefined;
  /** A git folder, which `.git` then links to. */
  history?: string | undefined;
}

/**
 * A folder for commands to run in, which can be reset. Everything in it is compared with its stamp after each
 * command, and only what is still as Tiller wrote it is used again. No link is ever followed.
 */
export class Copy {
  readonly folder: string;
  readonly #installed: Installed | undefined;
  readonly #scratchFolder: string;
  readonly #stamp: string;
  /** All that is on the disk. */
  #seen: Listing = new Map();
  /** The part of it that Tiller wrote, and nothing has touched since. */
  readonly #placed = new Map<string, Source>();
  /** False once the disk may hold something that `seen` lacks. */
  isKnown = true;

  constructor(folder: string, scratchFolder: string, installed?: Installed) {
    mkdirSync(folder);
    this.folder = folder;
    this.#installed = installed;
    this.#scratchFolder = scratchFolder;
    this.#stamp = inspect(folder).stamp;
  }

  get seen(): ReadonlyMap<string, Found> {
    return this.#seen;
  }

  sourceOf(path: string): Source["from"] | undefined {
    return this.#placed.get(path)?.from;
  }

  /** Makes the folder hold the installation with the files laid over it, and nothing else. Writes only what differs. */
  async sync({ files, history }: Contents = {}): Promise<void> {
    const wanted = this.#wanted({ files, history });
    await this.#remove((path) => {
      const placed = this.#placed.get(path);
      if (!placed || placed.id !== wanted.get(path)?.id) return true;
      // What is left of `wanted` is then only what has to be written.
      wanted.delete(path);
      return false;
    });
    const missing: { path: string; version: Version }[] = [];
    await inSlices(wanted, ([path, source]) => {
      if (!this.#hasRoomFor(path)) return;
      const version = files?.version(path);
      if (source === plainFolder) this.#place(path, source, (target) => mkdirSync(target));
      else if (source === fromSetup && this.#installed) {
        const installed = this.#installed;
        this.#place(path, source, (target) => placeInstalled(installed, path, target));
      } else if (version) missing.push({ path, version });
      else this.#place(path, source, (target) => symlinkSync(source.id, target));
    });
    if (!files) return;
    for await (const batch of files.contents(missing)) {
      const converted = await asInClone(
        this.#scratchFolder,
        files,
        batch.filter(({ version }) => isRegular(version)),
      );
      await inSlices(batch, ({ path, version, bytes }) => {
        const source = wanted.get(path) ?? plainFolder;
        this.#place(path, source, (target) =>
          this.#write(path, target, version, converted.get(path) ?? bytes),
        );
      });
    }
  }

  /** Finds what has changed since Tiller last wrote or looked. Null when there are too many files to tell. */
  async look(limit = this.#seen.size + maxAdded): Promise<Touched | null> {
    const scanned = await scan(this.folder, limit);
    this.isKnown &&= scanned?.isWhole === true && inspect(this.folder).stamp === this.#stamp;
    if (!scanned) return null;
    const touched: Touched = new Map();
    const note = (path: string, before?: Found, now?: Found): void => {
      const isOfTree = ["base", "task"].includes(this.sourceOf(path) ?? "");
      this.#placed.delete(path);
      if (!isOfTree && (!isPlainPath(path) || isDependency(path) || isCache(path))) return;
      if (now && now.kind !== "folder") touched.set(path, now);
      else if (before && before.kind !== "folder") touched.set(path, null);
    };
    for (const [path, now] of scanned.listing) {
      const before = this.#seen.get(path);
      if (before?.stamp !== now.stamp) note(path, before, now);
    }
    for (const [path, before] of this.#seen) if (!scanned.listing.has(path)) note(path, before);
    this.#seen = scanned.listing;
    return touched;
  }

  /** Takes note of something that Tiller itself moved in or dated, so that it does not count as a command's work. */
  async notice(path: string, { isIntact = false } = {}): Promise<void> {
    if (!isIntact) this.#placed.delete(path);
    this.#seen.set(path, inspect(join(this.folder, path)));
    if (this.#seen.get(path)?.kind !== "folder") return;
    for (const [inner, found] of (await scan(this.folder, Infinity, path))?.listing ?? [])
      this.#seen.set(inner, found);
  }

  /** Removes what commands left and the task's own files, so that an idle copy holds nothing of any task. */
  tidy(): Promise<void> {
    return this.#remove((path) => (this.sourceOf(path) ?? "task") === "task");
  }

  /** Also removes the folders that this empties, as git does. */
  async discard(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const named = new Set([...paths, ...paths.flatMap(foldersAbove)]);
    const files = new Set(paths);
    const occupied = new Set<string>();
    const going = new Set<string>();
    for (const [path, { kind }] of [...this.#seen].reverse()) {
      if (kind === "folder" ? named.has(path) && !occupied.has(path) : files.has(path)) going.add(path);
      else occupied.add(parentOf(path));
    }
    await this.#remove((path) => going.has(path));
  }

  /** Each folder comes before what it holds. */
  #wanted({ files, history }: Contents): Map<string, Source> {
    const wanted = new Map<string, Source>();
    for (const [path, { kind }] of this.#installed?.listing ?? [])
      wanted.set(path, kind === "folder" ? plainFolder : fromSetup);
    if (history) wanted.set(".git", { from: "history", id: history });
    if (!files) return wanted;
    const idOf = (version?: Version): string =>
      version ? version.mode + ("oid" in version ? version.oid : version.blob) : "";
    // Other attributes can give the same file other line ends.
    const rules = hash(
      "sha1",
      attributeFiles(files)
        .map((path) => path + idOf(files.version(path)))
        .join(),
    );
    for (const path of files.paths()) {
      const version = files.version(path);
      if (wanted.get(parentOf(path)) !== plainFolder)
        for (const folder of foldersAbove(path)) wanted.set(folder, plainFolder);
      if (version?.mode === modes.submodule) wanted.set(path, plainFolder);
      else
        wanted.set(path, { from: version && "oid" in version ? "base" : "task", id: idOf(version) + rules });
    }
    return wanted;
  }

  #hasRoomFor(path: string): boolean {
    const parent = parentOf(path);
    return parent === "" || this.#seen.get(parent)?.kind === "folder";
  }

  async #remove(isUnwanted: (path: string) => boolean): Promise<void> {
    const gone = new Set<string>();
    const outermost: string[] = [];
    for (const path of this.#seen.keys()) {
      const isInside = gone.size > 0 && gone.has(parentOf(path));
      if (!isInside && !isUnwanted(path)) continue;
      if (!isInside) outermost.push(path);
      gone.add(path);
      this.#seen.delete(path);
      this.#placed.delete(path);
    }
    for (const path of outermost) await removePath(join(this.folder, path));
  }

  #place(path: string, source: Source, create: (target: string) => void): void {
    const target = `${this.folder}/${path}`;
    try {
      create(target);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      // The disk ignores case. A folder keeps the name, so that no link ever stands in for one.
      this.isKnown = false;
      if (!lstatSync(target).isDirectory()) {
        unlinkSync(target);
        create(target);
      }
    }
    this.#seen.set(path, inspect(target));
    this.#placed.set(path, source);
  }

  #write(path: string, target: string, { mode }: Version, bytes: Buffer): void {
    if (mode === modes.link) symlinkSync(bytes, target);
    else writeFileSync(target, bytes, { flag: "wx", mode: mode === modes.executable ? 0o755 : 0o644 });
    // A Makefile's `node_modules: package.json` would otherwise install again, with no network.
    const begunAt = this.#installed?.begunAt;
    if (begunAt && isManifest(path)) lutimesSync(target, begunAt, begunAt);
  }
}
