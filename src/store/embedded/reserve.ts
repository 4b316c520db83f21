import { randomBytes, randomUUID } from "node:crypto";
import { appendFileSync, existsSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * SQLite needs free space even to open a file or to delete a row. The reserve is a file that holds
 * some back, and lends it for just those things when the disk is full.
 */
const reserveIn = (folder: string): string => join(folder, "reserve");
const reserveBytes = 8 * 1024 * 1024;

/** Random, since a file system may compress zeros to nothing. */
const block = randomBytes(256 * 1024);

/** Takes as much as the disk has. What is missing is taken by a later call. */
export function fillReserve(folder: string): void {
  const path = reserveIn(folder);
  try {
    const held = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    for (let size = held; size < reserveBytes; size += block.length) appendFileSync(path, block);
  } catch (error) {
    if (!isFull(error)) throw error;
  }
}

/** If `action` finds the disk full, runs `again` in the reserve's space. Neither may be asynchronous. */
export function withReserve<T>(folder: string, action: () => T, again: () => T = action): T {
  try {
    return action();
  } catch (error) {
    if (!isFull(error) || !existsSync(reserveIn(folder))) throw error;
  }
  truncateSync(reserveIn(folder));
  try {
    return again();
  } finally {
    fillReserve(folder);
  }
}

/** A real write, since free space as the system reports it leaves out quotas. */
export function checkRoom(folder: string): void {
  const path = join(folder, `probe-${randomUUID()}`);
  try {
    writeFileSync(path, block);
  } finally {
    rmSync(path, { force: true });
  }
}

/** SQLite reports a lack of room for its side files, or a quota, as one of its more general errors. */
function isFull(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|SQLITE_(FULL|IOERR|CANTOPEN))/.test(String((error as { code?: string }).code));
}
