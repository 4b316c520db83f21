import { lstatSync, readdirSync } from "node:fs";
import { inSlices } from "./disk.js";

export interface Found {
  kind: "file" | "folder" | "link" | "other";
  /** Changes whenever a file is written. It includes the ctime, which no command can set. */
  stamp: string;
  mode: number;
  bytes: number;
  modifiedMs: number;
}

/** By path, each folder before what it holds. */
export type Listing = Map<string, Found>;

/** Follows no link. Throws if the path is not there. */
export function inspect(path: string): Found {
  const stats = lstatSync(path);
  const { ino, mode, size, ctimeMs, mtimeMs: modifiedMs } = stats;
  // A folder's times change with its contents, which have stamps of their own.
  if (stats.isDirectory()) return { kind: "folder", stamp: `${ino} ${mode}`, mode, bytes: 0, modifiedMs };
  const kind = stats.isFile() ? "file" : stats.isSymbolicLink() ? "link" : "other";
  return { kind, stamp: `${ino} ${size} ${ctimeMs}`, mode, bytes: size, modifiedMs };
}

/**
 * All that is under `start`, a folder inside `root`. Null if that is over `limit` or a folder is unreadable.
 * It is not whole if a name could not be looked up, as one that is not UTF-8 cannot.
 */
export async function scan(
  root: string,
  limit = Infinity,
  start = "",
): Promise<{ listing: Listing; isWhole: boolean } | null> {
  const listing: Listing = new Map();
  let isWhole = true;
  let hasFailed = false;
  const namesIn = (folder: string): string[] => {
    try {
      return readdirSync(`${root}/${folder}`).map((name) => (folder ? `${folder}/${name}` : name));
    } catch {
      hasFailed = true;
      return [];
    }
  };
  const paths = namesIn(start);
  await inSlices(paths, (path) => {
    hasFailed ||= paths.length > limit;
    if (hasFailed) return;
    try {
      const found = inspect(`${root}/${path}`);
      listing.set(path, found);
      if (found.kind === "folder") for (const inner of namesIn(path)) paths.push(inner);
    } catch {
      isWhole = false;
    }
  });
  return hasFailed ? null : { listing, isWhole };
}

/** Each entry takes whole blocks. */
export function bytesOnDisk(entries: Iterable<Found>): number {
  let total = 0;
  for (const { bytes } of entries) total += Math.max(1, Math.ceil(bytes / 4096)) * 4096;
  return total;
}

/** "" for a name at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
