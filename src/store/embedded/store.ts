import Keyv from "keyv";
import type Database from "libsql";
import { SetupError } from "../../core/setup-error.js";
import { type DataFile, openForReading, openForWriting } from "./file.js";
import { type EncodedCommit, encodeCommit, keyvOptions } from "../encode.js";
import {
  type Commit,
  type IndexEntry,
  type Range,
  type Store,
  type Stored,
  StoreUnavailable,
} from "../store.js";

const inRange = "SELECT member, score FROM entries WHERE name = ? AND score BETWEEN ? AND ?";

const queries = {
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
  blob: "SELECT value FROM blobs WHERE key = ?",
  putBlob: `INSERT INTO blobs VALUES (?1, ?2, ?3)
    ON CONFLICT (key) DO UPDATE SET owner = ifnull(?2, owner), value = ?3`,
  deleteBlob: "DELETE FROM blobs WHERE key = ?",
  // "0" follows "/", so the primary key finds an owner's blobs and commits pay for no second index.
  deleteOwnedBlobs: "DELETE FROM blobs WHERE key >= ?1 || '/' AND key < ?1 || '0' AND owner = ?1",
  deleteAllBlobs: "DELETE FROM blobs",
};

type Statements = Record<keyof typeof queries, Database.Statement<unknown[]>>;

/** One process may write a folder, and any number may read it meanwhile. */
export async function openEmbeddedStore(
  folder: string,
  options: { readOnly?: boolean } = {},
): Promise<Store> {
  try {
    return new EmbeddedStore(options.readOnly ? openForReading(folder) : openForWriting(folder));
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `The data in ${folder} cannot be opened (${String(error)}): set TILLER_DATA_DIR to a folder that Tiller can write, or restore this one from a backup.`,
      { cause: error },
    );
  }
}

class EmbeddedStore implements Store {
  readonly blobs: Keyv;
  readonly #file: DataFile;
  #statements: Statements | undefined;

  constructor(file: DataFile) {
    this.#file = file;
    this.#statements = Object.fromEntries(
      Object.entries(queries).map(([name, query]) => [name, file.db.prepare(query)]),
    ) as Statements;
    const adapter = {
      get: (key: string) => this.#use((sql) => (sql.blob.get([key]) as { value: string } | undefined)?.value),
      set: (key: string, text: string) => this.#use((sql) => void sql.putBlob.run([key, null, text])),
      delete: (key: string) => this.#use((sql) => sql.deleteBlob.run([key]).changes > 0),
      clear: () => this.#use((sql) => void sql.deleteAllBlobs.run([])),
    };
    this.blobs = new Keyv({ ...keyvOptions, store: adapter });
  }

  async get(key: string): Promise<Stored | undefined> {
    const row = this.#use((sql) => sql.record.get([key])) as { version: number; value: string } | undefined;
    return row && { version: row.version, value: JSON.parse(row.value) };
  }

  async commit(commit: Commit): Promise<boolean> {
    const encoded = encodeCommit(commit);
    return this.#use((sql) => {
      // No other process writes and nothing below yields, so versions cannot move after this check.
      const moved = encoded.expected.some(({ key, version }) => {
        const row = sql.version.get([key]) as { version: number } | undefined;
        return (row?.version ?? 0) !== version;
      });
      if (moved) return false;
      try {
        sql.begin.run([]);
        write(sql, encoded);
        sql.commit.run([]);
        return true;
      } catch (error) {
        // SQLite has already rolled back after some failures, such as a full disk.
        if (this.#file.db.inTransaction) this.#file.db.exec("ROLLBACK");
        throw error;
      }
    });
  }

  async range(index: string, range: Range): Promise<IndexEntry[]> {
    const { min = -Infinity, max = Infinity, offset = 0, limit, descending } = range;
    const order = descending ? "descending" : "ascending";
    return this.#use((sql) => sql[order].all([index, min, max, limit, offset])) as IndexEntry[];
  }

  async events(key: string, skip = 0): Promise<unknown[]> {
    const rows = this.#use((sql) => sql.events.all([key, skip])) as { value: string }[];
    return rows.map((row): unknown => JSON.parse(row.value));
  }

  async close(): Promise<void> {
    if (!this.#statements) return;
    // libsql's statements outlive their connection, and would write without the lock.
    this.#statements = undefined;
    this.#file.close();
  }

  #use<T>(action: (sql: Statements) => T): T {
    if (!this.#statements) throw new StoreUnavailable("The embedded store is closed.");
    try {
      return action(this.#statements);
    } catch (error) {
      throw new StoreUnavailable(`The embedded store failed: ${String(error)}`, { cause: error });
    }
  }
}

function write(sql: Statements, { blobs, puts, deletes, indexes }: EncodedCommit): void {
  for (const { key, owner, text } of blobs) sql.putBlob.run([key, owner, text]);
  for (const { key, version, text, events } of puts) {
    sql.putRecord.run([key, version, text]);
    for (const event of events) sql.addEvent.run([key, event]);
  }
  for (const key of deletes) {
    sql.deleteRecord.run([key]);
    sql.deleteEvents.run([key]);
    sql.deleteOwnedBlobs.run([key]);
  }
  for (const { index, member, score } of indexes) {
    if (score === null) sql.deleteEntry.run([index, member]);
    else sql.putEntry.run([index, member, score]);
  }
}
