import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { SetupError } from "../../core/setup-error.js";
import { NotMigrated, refuseNewerFormat } from "../encode.js";
import { formatVersion } from "../store.js";
import { isMigrating, setAsideFormat1 } from "./format-1.js";
import { fillReserve, withReserve } from "./reserve.js";

export interface DataFile {
  db: Database.Database;
  /** Moves the write-ahead log into the file, and truncates it. False if a reader is still using it. */
  emptyLog(): boolean;
  close(): void;
}

const fileName = "tiller.db";
const busyTimeoutMs = 2000;

const recordTables = `
  CREATE TABLE records (key TEXT PRIMARY KEY, version INTEGER NOT NULL, value TEXT NOT NULL);
  CREATE TABLE events (
    key TEXT, position INTEGER, value TEXT NOT NULL, PRIMARY KEY (key, position)
  ) WITHOUT ROWID;
  CREATE TABLE entries (name TEXT, member TEXT, score REAL NOT NULL, PRIMARY KEY (name, member)) WITHOUT ROWID;
  CREATE INDEX entries_by_score ON entries (name, score, member);`;

const blobTable = `
  CREATE TABLE blobs (
    key TEXT, part INTEGER, owner TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (key, part)
  );`;

// Deleting gives the space back to the disk, and zeroes what stays in the file.
const settings = `
  PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON;
  PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216`;

export function openForWriting(folder: string): DataFile {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = takeLock(folder);
  try {
    const db = withReserve(folder, () => openAndPrepare(folder));
    fillReserve(folder);
    return {
      db,
      emptyLog: () => emptyLog(db),
      close() {
        try {
          // libsql keeps a connection until its statements are collected, so closing does not checkpoint.
          withReserve(folder, () => emptyLog(db));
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

function openAndPrepare(folder: string): Database.Database {
  const db = new Database(join(folder, fileName), { timeout: busyTimeoutMs });
  const format = checkedFormat(db);
  try {
    chmodSync(folder, 0o700);
    db.exec(settings);
    if (format === formatVersion) return db;
    const before = format === 0 ? recordTables : setAsideFormat1;
    db.exec(`BEGIN; ${before} ${blobTable} PRAGMA user_version = ${formatVersion}; COMMIT`);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function emptyLog(db: Database.Database): boolean {
  const [result] = db.prepare("PRAGMA wal_checkpoint(TRUNCATE)").all() as { busy: number }[];
  return result?.busy === 0;
}

export function openForReading(folder: string): DataFile {
  const path = join(folder, fileName);
  if (existsSync(path)) {
    // Even a reader makes the log's index file, which takes room.
    const { db, format } = withReserve(folder, () => {
      const db = new Database(`${pathToFileURL(path).href}?mode=ro`, { timeout: busyTimeoutMs });
      return { db, format: checkedFormat(db) };
    });
    if (format === formatVersion && !isMigrating(db))
      return { db, emptyLog: () => emptyLog(db), close: () => db.close() };
    db.close();
    if (format > 0) throw new NotMigrated("TILLER_DATA_DIR");
  }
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
