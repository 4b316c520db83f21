import { lstat, readdir, statfs } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const pollMs = 100;
/** What an empty file counts as, since a disk can also run out of inodes. */
const entryBytes = 4096;
/** Left free for the store, which may be on the same disk. */
export const reserveMb = 512;
/** So that small commands still run on a disk that was nearly full before them. */
const graceMb = 32;

/**
 * Resolves when a command has written over `limitMb` to its folders, has brought a disk down to the
 * reserve, or has exited. Walking the folders is slow, so it waits until a disk has lost that much room.
 */
export async function exceedsDisk(folders: string[], limitMb: number, exited: AbortSignal): Promise<void> {
  const begunAtMs = Date.now();
  const limit = limitMb * 2 ** 20;
  let before = await Promise.all(folders.map(roomIn));
  let lost = 0;
  let measureAt = limit;
  while (!exited.aborted) {
    await sleep(pollMs);
    const now = await Promise.all(folders.map(roomIn));
    // Only losses are added up, so that room which others free hides nothing.
    const losses = now.map(({ bytes, inodes }, i) =>
      Math.max(0, (before[i]?.bytes ?? 0) - bytes, ((before[i]?.inodes ?? 0) - inodes) * entryBytes),
    );
    before = now;
    lost += Math.max(...losses);
    if (lost > graceMb * 2 ** 20 && now.some(({ bytes }, i) => losses[i] && bytes < reserveMb * 2 ** 20))
      return;
    if (lost <= measureAt) continue;
    const written = await writtenSince(folders, begunAtMs, limit);
    if (written > limit) return;
    measureAt = lost + Math.max(limit - written, limit / 10);
  }
}

async function roomIn(folder: string): Promise<{ bytes: number; inodes: number }> {
  const { bavail, bsize, ffree } = await statfs(folder);
  return { bytes: bavail * bsize, inodes: ffree };
}

/** Stops counting past `enough`. A folder that was made unreadable could hold any amount. */
async function writtenSince(roots: string[], sinceMs: number, enough: number): Promise<number> {
  let bytes = 0;
  const folders = [...roots];
  for (const folder of folders) {
    const names = await readdir(folder).catch(({ code }: NodeJS.ErrnoException) =>
      code === "ENOENT" ? [] : null,
    );
    if (!names) return Infinity;
    for (const name of names) {
      const stats = await lstat(join(folder, name)).catch(() => null);
      if (stats?.isDirectory()) folders.push(join(folder, name));
      if (stats && stats.ctimeMs >= sinceMs) bytes += Math.max(stats.blocks * 512, entryBytes);
      if (bytes > enough) return bytes;
    }
  }
  return bytes;
}
