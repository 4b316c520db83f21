import type { MirrorCache } from "../git/mirror-cache.js";
import { removeFolder } from "./disk.js";

/** One task's installation, copy and build output. Without them it would install again for every command. */
const alwaysKept = 3;

interface Entry {
  bytes: number;
  keepMs: number;
  /** Called before the folder is removed. */
  forget(): void;
}

/** Bounds the folders that are kept between commands, by their size and by how long they lie unused. */
export class DiskCache {
  readonly #limitBytes: number;
  /** By folder, the least recently used first. */
  readonly #entries = new Map<string, Entry & { usedAtMs: number; users: number }>();
  readonly #mirrors: MirrorCache;
  #mirrorBytes = 0;

  constructor(limitMb: number, mirrors: MirrorCache) {
    this.#mirrors = mirrors;
    this.#limitBytes = limitMb * 2 ** 20;
  }

  add(folder: string, entry: Entry): void {
    this.#entries.set(folder, { ...entry, usedAtMs: Date.now(), users: 0 });
  }

  /** The folder is the caller's from now on. */
  withdraw(folder: string): void {
    this.#entries.delete(folder);
  }

  /** Keeps the folders until the function that it gives is called. */
  hold(folders: string[]): () => void {
    const count = (change: number): void => {
      for (const folder of folders) {
        const entry = this.#entries.get(folder);
        this.#entries.delete(folder);
        if (entry) this.#entries.set(folder, { ...entry, users: entry.users + change, usedAtMs: Date.now() });
      }
    };
    count(1);
    return () => count(-1);
  }

  /** Mirrors take long to measure and to remove, so no command waits for this. Idle ones go first. */
  async sweep(): Promise<void> {
    this.#mirrorBytes = await this.#mirrors.trim(this.#limitBytes - this.#bytes());
    await this.trim();
  }

  async trim(): Promise<void> {
    let total = this.#bytes() + this.#mirrorBytes;
    const leaving: string[] = [];
    for (const [index, [folder, entry]] of [...this.#entries].entries()) {
      const isRecent = index >= this.#entries.size + leaving.length - alwaysKept;
      const isDue = entry.usedAtMs < Date.now() - entry.keepMs || (total > this.#limitBytes && !isRecent);
      if (entry.users > 0 || !isDue) continue;
      this.#entries.delete(folder);
      entry.forget();
      total -= entry.bytes;
      leaving.push(folder);
    }
    for (const folder of leaving) await removeFolder(folder);
  }

  #bytes(): number {
    return [...this.#entries.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }
}
