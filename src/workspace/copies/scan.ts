import { lstatSync, readdirSync, type Stats } from "node:fs";
import { inSlices } from "./disk.js";

export interface Found {
  kind: "file" | "folder" | "link" | "other";
  inode: number;
  mode: number;
  bytes: number;
  modifiedMs: number;
  /** The ctime, which every write moves and no command can set. */
  changedMs: number;
}

/** By path, each folder before what it holds. */
export type Listing = Map<string, Found>;

/** Follows no link. Throws if the path is not there. */
export function inspect(path: string): Found {
  const stats = lstatSync(path);
  const { ino: inode, mode, mtimeMs: modifiedMs, ctimeMs: changedMs } = stats;
  const kind = kindOf(stats);
  return { kind, inode, mode, bytes: kind === "folder" ? 0 : stats.size, modifiedMs, changedMs };
}

function kindOf(stats: Stats): Found["kind"] {
  if (stats.isFile()) return "file";
  return stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "other";
}

/** A folder's times are left out, since they change with its contents, which are compared one by one. */
export function isUnchanged(before: Found, now: Found): boolean {
  if (before.inode !== now.inode || before.mode !== now.mode) return false;
  return now.kind === "folder" || (before.bytes === now.bytes && before.changedMs === now.changedMs);
}

/** The paths of what a folder inside `root` holds. */
export function pathsIn(root: string, folder: string): string[] {
  return readdirSync(`${root}/${folder}`).map((name) => (folder ? `${folder}/${name}` : name));
}

/**
 * All that is in `root`, or only the paths `from` and all under them. Null if that is over `limit` or a folder is unreadable.
 * It is not whole if a name could not be looked up, as one that is not UTF-8 cannot.
 */
export async function scan(
  root: string,
  limit = Infinity,
  from?: string[],
): Promise<{ listing: Listing; isWhole: boolean } | null> {
  const listing: Listing = new Map();
  let isWhole = true;
  let hasFailed = false;
  const namesIn = (folder: string): string[] => {
    try {
      return pathsIn(root, folder);
    } catch {
      hasFailed = true;
      return [];
    }
  };
  const paths = from ? [...from] : namesIn("");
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
export function blockBytes({ bytes }: Found): number {
  return Math.max(1, Math.ceil(bytes / 4096)) * 4096;
}

export function bytesOnDisk(entries: Iterable<Found>): number {
  let total = 0;
  for (const found of entries) total += blockBytes(found);
  return total;
}

/** "" for a name at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
