import type Database from "libsql";
import { type Format1Blobs, unmigratedIndex } from "../migrations/migrate.js";

/**
 * Runs in the transaction that raises the file's format, under the writer's lock. So no format 1 program
 * is running, and none opens the file again.
 */
export const setAsideFormat1 = `
  ALTER TABLE blobs RENAME TO format1_blobs;
  INSERT INTO entries SELECT '${unmigratedIndex}', key, 0 FROM records;`;

export function isMigrating(db: Database.Database): boolean {
  return db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'format1_blobs'").all().length > 0;
}

export function format1Blobs(db: Database.Database): Format1Blobs {
  const owned = "FROM format1_blobs WHERE key >= ?1 || '/' AND key < ?1 || '0' AND owner = ?1";
  const keys = db.prepare(`SELECT key ${owned}`);
  const text = db.prepare("SELECT value FROM format1_blobs WHERE key = ?");
  const drop = db.prepare(`DELETE ${owned}`);
  return {
    keysOf: async (owner) => (keys.all([owner]) as { key: string }[]).map(({ key }) => key),
    read: async (key) => (text.all([key]) as { value: string }[])[0]?.value,
    drop: async (owner) => void drop.run([owner]),
    // Rebuilding the file turns auto_vacuum on, and leaves out the text of tasks that format 1 deleted.
    finish: async () =>
      void db.exec(
        "DELETE FROM format1_blobs; VACUUM; DROP TABLE format1_blobs; PRAGMA wal_checkpoint(TRUNCATE)",
      ),
  };
}
