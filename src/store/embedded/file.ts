import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { SetupError } from "../../core/setup-error.js";
import { refuseNewerFormat } from "../encode.js";
import { formatVersion } from "../store.js";

export interface DataFile {
  db: Database.Database;
  close(): void;
}

const fileName = "tiller.db";
const busyTimeoutMs = 2000;

const schema = `
  BEGIN;
  CREATE TABLE records (key TEXT PRIMARY KEY, version INTEGER NOT NULL, value TEXT NOT NULL);
  CREATE TABLE events (
    key TEXT, position INTEGER, value TEXT NOT NULL, PRIMARY KEY (key, position)
  ) WITHOUT ROWID;
  CREATE TABLE entries (name TEXT, member TEXT, score REAL NOT NULL, PRIMARY KEY (name, member)) WITHOUT ROWID;
  CREATE INDEX entries_by_score ON entries (name, score, member);
  CREATE TABLE blobs (key TEXT PRIMARY KEY, owner TEXT, value TEXT NOT NULL);
  PRAGMA user_version = ${formatVersion};
  COMMIT;`;

export function openForWriting(folder: string): DataFile {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = takeLock(folder);
  try {
    const db = new Database(join(folder, fileName), { timeout: busyTimeoutMs });
    const format = checkedFormat(db);
    chmodSync(folder, 0o700);
    db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
    if (format === 0) db.exec(schema);
    return {
      db,
      close() {
        try {
          // libsql keeps a connection until its statements are collected, so closing does not checkpoint.
          db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
        } finally {
          db.close();
          lock.close();
        }
      },
    };
  } catch (error) {
    lock.close();
    throw error;
  }
}

export function openForReading(folder: string): DataFile {
  const path = join(folder, fileName);
  const db =
    existsSync(path) && new Database(`${pathToFileURL(path).href}?mode=ro`, { timeout: busyTimeoutMs });
  if (db && checkedFormat(db) > 0) return { db, close: () => db.close() };
  throw new SetupError(
    `There is no data in ${folder} yet: run "tiller start" first, or set TILLER_DATA_DIR to the folder that it uses.`,
  );
}

/**
 * An open transaction on an empty file. The operating system holds the lock, so it ends with the
 * process however that ends, and the data file stays open to readers.
 */
function takeLock(folder: string): Database.Database {
  const lock = new Database(join(folder, "writer.lock"));
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError) || error.code !== "SQLITE_BUSY") throw error;
    throw new SetupError(
      `Another Tiller is already running on ${folder}: stop it, set TILLER_DATA_DIR to another folder, or set REDIS_URL to run several.`,
    );
  }
}

/** Zero for a file that holds nothing yet. */
function checkedFormat(db: Database.Database): number {
  try {
    const row = db.prepare("PRAGMA user_version").get() as { user_version: number };
    refuseNewerFormat(row.user_version, "TILLER_DATA_DIR");
    return row.user_version;
  } catch (error) {
    db.close();
    throw error;
  }
}
