import type Database from "libsql";
import { batchesOf } from "../batches.js";
import type { PackedBlob } from "../blob-keyv.js";
import type { EncodedCommit } from "../encode.js";
import { ownerOf, unownedIndex } from "../store.js";

/**
 * A blob is kept in parts, and written and deleted a few parts at a time. That keeps the write-ahead
 * log smaller than the reserve, so that a blob of any size can be deleted from a full disk.
 */
const partBytes = 256 * 1024;
const partsAtOnce = 4;

// "0" follows "/", so the primary key finds an owner's blobs and commits pay for no second index.
const owned = "FROM blobs WHERE key >= ?1 || '/' AND key < ?1 || '0' AND owner = ?1";
const inRange = "SELECT member, score FROM entries WHERE name = ? AND score BETWEEN ? AND ?";

export const queries = {
  begin: "BEGIN IMMEDIATE",
  commit: "COMMIT",
  version: "SELECT version FROM records WHERE key = ?",
  record: "SELECT version, value FROM records WHERE key = ?",
  putRecord: `INSERT INTO records VALUES (?1, ?2, ?3)
    ON CONFLICT (key) DO UPDATE SET version = ?2, value = ?3`,
  deleteRecord: "DELETE FROM records WHERE key = ?",
  events: "SELECT value FROM events WHERE key = ? AND position >= ? ORDER BY position",
  addEvent:
    "INSERT INTO events VALUES (?1, (SELECT ifnull(max(position) + 1, 0) FROM events WHERE key = ?1), ?2)",
  deleteEvents: "DELETE FROM events WHERE key = ?",
  ascending: `${inRange} ORDER BY score, member LIMIT ? OFFSET ?`,
  descending: `${inRange} ORDER BY score DESC, member DESC LIMIT ? OFFSET ?`,
  putEntry: `INSERT INTO entries VALUES (?1, ?2, ?3)
    ON CONFLICT (name, member) DO UPDATE SET score = ?3 WHERE score <> ?3`,
  deleteEntry: "DELETE FROM entries WHERE name = ? AND member = ?",
  blob: "SELECT part, value AS bytes FROM blobs WHERE key = ? ORDER BY part",
  // Part 0 is written last and deleted first, so a blob that has it is whole.
  hasBlob: "SELECT 1 FROM blobs WHERE key = ? AND part = 0",
  putPart: "INSERT INTO blobs VALUES (?, ?, ?, ?)",
  deletePart: "DELETE FROM blobs WHERE key = ? AND part = ?",
  deleteBlob: "DELETE FROM blobs WHERE key = ?",
  ownsBlobs: `SELECT 1 ${owned} LIMIT 1`,
  ownedParts: `SELECT key, part, length(value) AS size ${owned} ORDER BY key, part`,
  deleteAllBlobs: "DELETE FROM blobs",
};

export interface Part {
  key: string;
  part: number;
  size: number;
}

export type Statements = Record<keyof typeof queries, Database.Statement<unknown[]>>;

export function write(sql: Statements, { blobs, puts, deletes, indexes }: EncodedCommit): void {
  for (const part of blobs.flatMap(partsOf)) putPart(sql, part);
  for (const { key, version, text, events, replacesEvents } of puts) {
    sql.putRecord.run([key, version, text]);
    if (replacesEvents) sql.deleteEvents.run([key]);
    for (const event of events) sql.addEvent.run([key, event]);
  }
  for (const key of deletes) {
    sql.deleteRecord.run([key]);
    sql.deleteEvents.run([key]);
    if (sql.ownsBlobs.get([key])) sql.putEntry.run([unownedIndex, key, 0]);
    else sql.deleteEntry.run([unownedIndex, key]);
  }
  for (const { index, member, score } of indexes) {
    if (score === null) sql.deleteEntry.run([index, member]);
    else sql.putEntry.run([index, member, score]);
  }
}

type NewPart = Part & { bytes: Buffer; isFirstWritten: boolean };

export function partsOf({ key, bytes }: PackedBlob): NewPart[] {
  const count = Math.ceil(bytes.length / partBytes);
  return Array.from({ length: count }, (_, at) => {
    const part = count - 1 - at;
    const slice = bytes.subarray(part * partBytes, (part + 1) * partBytes);
    return { key, part, size: slice.length, bytes: slice, isFirstWritten: at === 0 };
  });
}

export function putPart(sql: Statements, { key, part, bytes, isFirstWritten }: NewPart): void {
  // An earlier write may have been cut short.
  if (isFirstWritten) sql.deleteBlob.run([key]);
  sql.putPart.run([key, part, ownerOf(key), bytes]);
}

export function readBlob(sql: Statements, key: string): Buffer | undefined {
  const rows = sql.blob.all([key]) as { part: number; bytes: ArrayBuffer }[];
  return rows[0]?.part === 0 ? Buffer.concat(rows.map(({ bytes }) => new Uint8Array(bytes))) : undefined;
}

export function inBatches<T extends Part>(parts: T[]): T[][] {
  return batchesOf(parts, partsAtOnce * partBytes);
}
