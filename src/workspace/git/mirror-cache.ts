import { randomUUID } from "node:crypto";
import { renameSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { removeFolder } from "../copies/disk.js";
import { type GitOptions, tryGit } from "./git.js";
import { keepUsed, keptFolderOf, usedCommits } from "./kept-commits.js";

/**
 * Several processes can share the mirrors, so use shows on the disk: whatever reads a mirror dates its folder,
 * and a command goes on doing so while it runs. No git process lasts this long.
 */
const inUseMs = 60 * 60_000;

const usedAtMs = (folder: string): number => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInUse = (folder: string): boolean => usedAtMs(folder) > Date.now() - inUseMs;

/** Bounds the folder of mirrors, those of repositories that are no longer configured included. */
export class MirrorCache {
  readonly #folder: string;
  readonly #logger: Logger;
  readonly #sizes = new Map<string, { bytes: number; atMs: number }>();

  constructor(folder: string, logger: Logger) {
    this.#folder = folder;
    this.#logger = logger;
  }

  /** Removes idle mirrors, the least recently used first, until the rest fit. Gives the bytes that could not be freed. */
  async trim(roomBytes: number): Promise<number> {
    const names = await readdir(this.#folder).catch(() => []);
    const ending = (suffix: string): string[] =>
      names.filter((name) => name.endsWith(suffix)).map((name) => join(this.#folder, name));
    for (const folder of ending(".gone")) await removeFolder(folder);
    let total = 0;
    for (const folder of ending(".kept")) {
      if (isInUse(folder) || (await usedCommits(folder)).length > 0) total += await this.#bytesOf(folder);
      else await removeFolder(folder);
    }
    const mirrors = ending(".git").sort((a, b) => usedAtMs(a) - usedAtMs(b));
    for (const folder of mirrors) total += await this.#bytesOf(folder);
    for (const folder of mirrors) {
      if (total <= roomBytes || isInUse(folder)) continue;
      const both = async (): Promise<number> =>
        (await this.#bytesOf(folder)) + (await this.#bytesOf(keptFolderOf(folder)));
      const before = await both();
      await this.#remove(folder).catch((error: unknown) =>
        this.#logger.warn({ err: error, folder }, "Could not remove an idle mirror"),
      );
      total += (await both()) - before;
    }
    // Idle mirrors take no room from others: once those have grown, the next call removes them.
    for (const folder of mirrors) if (!isInUse(folder)) total -= await this.#bytesOf(folder);
    return total;
  }

  async #remove(folder: string): Promise<void> {
    await keepUsed(folder);
    if (isInUse(folder)) return;
    // In one move, so that nothing ever finds half a mirror.
    const gone = join(this.#folder, `${randomUUID()}.gone`);
    renameSync(folder, gone);
    await removeFolder(gone);
    this.#logger.info({ folder }, "Removed an idle mirror");
  }

  async #bytesOf(folder: string): Promise<number> {
    if (usedAtMs(folder) === 0) return 0;
    const known = this.#sizes.get(folder);
    if (known && known.atMs > usedAtMs(folder) + inUseMs) return known.bytes;
    const atMs = Date.now();
    const count = async (objects: GitOptions["objects"]): Promise<string> =>
      String((await tryGit(folder, ["count-objects", "--verbose"], { objects })).stdout);
    const counts = (await count("mainOnly")) + (await count("writeApart"));
    const sizes = [...counts.matchAll(/^size\S*: (\d+)/gm)];
    const bytes = sizes.reduce((sum, [, kb]) => sum + Number(kb) * 1024, 0);
    this.#sizes.set(folder, { bytes, atMs });
    return bytes;
  }
}
