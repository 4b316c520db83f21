import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { FileSet } from "../file-set.js";
import { History } from "../git/history.js";
import { Copy } from "./copy.js";
import type { DiskCache } from "./disk-cache.js";
import { keepsChangeTimes, removeFolder } from "./disk.js";
import { type Installation, rootsOf } from "./installation.js";

const idleMs = 6 * 60 * 60_000;

/** All the folders that one command sees. */
export class Site {
  readonly root: string;
  readonly work: Copy;
  readonly home: Copy;
  readonly #history: History;
  readonly installation: Installation | null;
  #readOnly: string[] = [];

  /** `history` is inside `root`. Commands can write to it only if it is inside `home`. */
  constructor(root: string, scratchFolder: string, installation: Installation | null, history = "git") {
    this.root = root;
    this.work = new Copy(join(root, "work"), scratchFolder, installation?.work);
    this.home = new Copy(join(root, "home"), scratchFolder, installation?.home);
    this.#history = new History(join(root, history));
    this.installation = installation;
  }

  get folders(): { folder: string; home: string; readOnly: string[] } {
    return { folder: this.work.folder, home: this.home.folder, readOnly: this.#readOnly };
  }

  async sync(files: FileSet): Promise<void> {
    await this.home.sync();
    // The embedded sandbox has no git.
    const base = files.workspace.sandbox === "native" ? files.base : null;
    this.#readOnly = [...rootsOf(this.installation), ...(base ? await this.#history.show(base) : [])];
    await this.work.sync({ files, history: base ? this.#history.folder : undefined });
  }
}

/** Copies of repositories that no command is using. Resetting one costs far less than making one. */
export class Pool {
  readonly #folder: string;
  readonly #cache: DiskCache;
  readonly #canReuse: Promise<boolean>;
  readonly #idle = new Map<Site, string>();

  constructor(folder: string, cache: DiskCache) {
    this.#folder = folder;
    this.#cache = cache;
    this.#canReuse = keepsChangeTimes(folder);
  }

  /** Lends a site that holds exactly these files and that installation. `use` must look at both copies after a command. */
  async lend<T>(
    files: FileSet,
    installation: Installation | null,
    use: (site: Site) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify([files.base?.mirror.name, files.workspace.sandbox, installation?.root]);
    const site = await this.#take(key, files, installation);
    let isKept = false;
    try {
      const result = await use(site);
      isKept = files.base !== null && (await this.#keep(key, site));
      return result;
    } finally {
      if (!isKept) await removeFolder(site.root);
    }
  }

  async #take(key: string, files: FileSet, installation: Installation | null): Promise<Site> {
    const used = [...this.#idle].findLast(([, idleKey]) => idleKey === key)?.[0];
    if (used) {
      this.#idle.delete(used);
      this.#cache.withdraw(used.root);
    }
    const site = used ?? new Site(await mkdtemp(join(this.#folder, "copy-")), this.#folder, installation);
    try {
      await site.sync(files);
      return site;
    } catch (error) {
      await removeFolder(site.root);
      if (used) return this.#take(key, files, installation);
      throw error;
    }
  }

  async #keep(key: string, site: Site): Promise<boolean> {
    const copies = [site.work, site.home];
    if (!(await this.#canReuse) || copies.some((copy) => !copy.isKnown)) return false;
    const tidied = await Promise.allSettled(copies.map((copy) => copy.tidy()));
    if (tidied.some(({ status }) => status === "rejected")) return false;
    this.#idle.set(site, key);
    const bytes = site.work.bytes + site.home.bytes;
    this.#cache.add(site.root, { bytes, keepMs: idleMs, forget: () => this.#idle.delete(site) });
    return true;
  }
}
