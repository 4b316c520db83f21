import { lstatSync, lutimesSync, mkdirSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isRegular, type Version } from "../file-set.js";
import { asInClone } from "../git/attributes.js";
import { modes } from "../git/mirror.js";
import { foldersAbove, isCache, isDependency, isManifest, isPlainPath } from "../paths.js";
import { inSlices, removePath } from "./disk.js";
import { type Installed, placeInstalled } from "./installation.js";
import {
  blockBytes,
  type Found,
  inspect,
  isUnchanged,
  type Listing,
  parentOf,
  pathsIn,
  scan,
} from "./scan.js";
import { type Contents, fromSetup, plainFolder, type Source, Wanted } from "./wanted.js";

const maxAdded = 300_000;
/** Longer than the tick of any file system's clock. Two changes within one tick leave the same ctime. */
const tickMs = 2100;

/** What a command did to a copy's files, but for dependencies and caches. A path that is gone has null. */
export type Touched = Map<string, Found | null>;

interface Entry {
  found: Found;
  parent: string;
  /** Only if Tiller wrote it, and nothing has touched it since. */
  source: Source | undefined;
  /** A folder's ctime when its names were last read. While that stays, it has no other names. */
  listedMs: number | undefined;
}

/**
 * A folder for commands to run in, which can be reset. Everything in it is compared with its record after each
 * command, and only what is still as Tiller wrote it is used again. No link is ever followed.
 */
export class Copy {
  readonly folder: string;
  readonly #installed: Installed | undefined;
  readonly #scratchFolder: string;
  readonly #root: Found;
  readonly #wanted: Wanted;
  /** All that is on the disk, each folder before what it holds. */
  readonly #entries = new Map<string, Entry>();
  /** False once the disk may hold something that `seen` lacks. */
  isKnown = true;

  constructor(folder: string, scratchFolder: string, installed?: Installed) {
    mkdirSync(folder);
    this.folder = folder;
    this.#installed = installed;
    this.#scratchFolder = scratchFolder;
    this.#root = inspect(folder);
    this.#wanted = new Wanted(installed?.listing);
  }

  get bytes(): number {
    let total = 0;
    for (const { found } of this.#entries.values()) total += blockBytes(found);
    return total;
  }

  kindOf(path: string): Found["kind"] | undefined {
    return this.#entries.get(path)?.found.kind;
  }

  sourceOf(path: string): Source["from"] | undefined {
    return this.#entries.get(path)?.source?.from;
  }

  /** What commands made or changed, with all that is inside it, but for dependencies. */
  made(): Listing {
    const made: Listing = new Map();
    this.#entries.forEach(({ found, parent, source }, path) => {
      if (made.has(parent) || (!source && !isDependency(path))) made.set(path, found);
    });
    return made;
  }

  /** Makes the folder hold the installation with the files laid over it, and nothing else. Writes only what differs. */
  async sync({ files, history }: Contents = {}): Promise<void> {
    this.#wanted.set({ files, history });
    await this.#remove((entry, path) => {
      const source = this.#wanted.get(path);
      if (!source || (source !== entry.source && source.id !== entry.source?.id)) return true;
      // The same object is quicker to compare the next time.
      entry.source = source;
      return false;
    });
    const wanted = this.#wanted.missingFrom(this.#entries);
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
  async look(limit = maxAdded): Promise<Touched | null> {
    const touched: Touched = new Map();
    const note = (path: string, now?: Found): void => {
      const before = this.#entries.get(path);
      const isOfTree = ["base", "task"].includes(before?.source?.from ?? "");
      if (now) this.#record(path, now);
      else this.#entries.delete(path);
      if (!isOfTree && (!isPlainPath(path) || isDependency(path) || isCache(path))) return;
      if (now && now.kind !== "folder") touched.set(path, now);
      else if (before && before.found.kind !== "folder") touched.set(path, null);
    };
    const added = await this.#compare(note).catch(() => null);
    const scanned = added && (await scan(this.folder, limit, added));
    this.isKnown &&= scanned?.isWhole === true && isUnchanged(this.#root, inspect(this.folder));
    if (!scanned) return null;
    for (const [path, now] of scanned.listing) note(path, now);
    return touched;
  }

  /** Takes note of something that Tiller itself moved in or dated, so that it does not count as a command's work. */
  async notice(path: string, { isIntact = false } = {}): Promise<void> {
    const source = isIntact ? this.#entries.get(path)?.source : undefined;
    const scanned = await scan(this.folder, Infinity, [path]);
    this.isKnown &&= scanned?.isWhole === true;
    for (const [inner, found] of scanned?.listing ?? []) this.#record(inner, found, source);
  }

  /** Removes what commands left and the task's own files, so that an idle copy holds nothing of any task. */
  tidy(): Promise<void> {
    return this.#remove(({ source }) => !source || source.from === "task");
  }

  /** Also removes the folders that this empties, as git does. */
  async discard(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const named = new Set([...paths, ...paths.flatMap(foldersAbove)]);
    const files = new Set(paths);
    const occupied = new Set<string>();
    const going = new Set<string>();
    for (const [path, { found, parent }] of [...this.#entries].reverse()) {
      if (found.kind === "folder" ? named.has(path) && !occupied.has(path) : files.has(path)) going.add(path);
      else occupied.add(parent);
    }
    await this.#remove((_, path) => going.has(path));
  }

  /** Inspects every known path, reports those that changed or went, and gives the new names. Throws if one is unreadable. */
  async #compare(changed: (path: string, now?: Found) => void): Promise<string[]> {
    const settledMs = Date.now() - tickMs;
    // By folder, the names not met yet. What is no longer a folder has none, so nothing is looked up through a link.
    const unmet = new Map([["", new Set(pathsIn(this.folder, ""))]]);
    await inSlices(this.#entries, ([path, entry]) => {
      const isThere = unmet.get(entry.parent)?.delete(path) ?? true;
      const now = isThere ? inspect(`${this.folder}/${path}`) : undefined;
      const isSame = now !== undefined && isUnchanged(entry.found, now);
      if (now?.kind !== "folder") {
        if (entry.found.kind === "folder") unmet.set(path, new Set());
      } else if (!isSame || now.changedMs !== entry.listedMs) {
        unmet.set(path, new Set(pathsIn(this.folder, path)));
        entry.listedMs = now.changedMs < settledMs ? now.changedMs : undefined;
      }
      if (!isSame) changed(path, now);
    });
    return [...unmet.values()].flatMap((names) => [...names]);
  }

  #record(path: string, found: Found, source?: Source): void {
    this.#entries.set(path, { found, parent: parentOf(path), source, listedMs: undefined });
  }

  #hasRoomFor(path: string): boolean {
    const parent = parentOf(path);
    return parent === "" || this.kindOf(parent) === "folder";
  }

  async #remove(isUnwanted: (entry: Entry, path: string) => boolean): Promise<void> {
    const gone = new Set<string>();
    const outermost: string[] = [];
    this.#entries.forEach((entry, path) => {
      const isInside = gone.size > 0 && gone.has(entry.parent);
      if (!isInside && !isUnwanted(entry, path)) return;
      if (!isInside) outermost.push(path);
      if (entry.found.kind === "folder") gone.add(path);
      this.#entries.delete(path);
    });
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
    this.#record(path, inspect(target), source);
  }

  #write(path: string, target: string, { mode }: Version, bytes: Buffer): void {
    if (mode === modes.link) symlinkSync(bytes, target);
    else writeFileSync(target, bytes, { flag: "wx", mode: mode === modes.executable ? 0o755 : 0o644 });
    // A Makefile's `node_modules: package.json` would otherwise install again, with no network.
    const begunAt = this.#installed?.begunAt;
    if (begunAt && isManifest(path)) lutimesSync(target, begunAt, begunAt);
  }
}
