import type Keyv from "keyv";
import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import { type DataFile, openForReading, openForWriting } from "./file.js";
import { blobKeyv, type PackedBlob } from "../blob-keyv.js";
import { encodeCommit } from "../encode.js";
import { migrate } from "../migrations/migrate.js";
import { format1Blobs, isMigrating } from "./format-1.js";
import { checkRoom, fillReserve, withReserve } from "./reserve.js";
import { inBatches, type Part, partsOf, putPart, queries, readBlob, type Statements, write } from "./rows.js";
import {
  type Claim,
  type Claimed,
  type Commit,
  formatVersion,
  type IndexEntry,
  ownerOf,
  type Range,
  type Store,
  type Stored,
  StoreUnavailable,
  unownedIndex,
} from "../store.js";

/** One process may write a folder, and any number may read it meanwhile. */
export async function openEmbeddedStore(
  folder: string,
  { readOnly = false, logger }: { readOnly?: boolean; logger?: Logger } = {},
): Promise<Store> {
  let store: Store | undefined;
  try {
    const file = readOnly ? openForReading(folder) : openForWriting(folder);
    store = new EmbeddedStore(file, folder, readOnly);
    if (isMigrating(file.db)) await migrate(store, format1Blobs(file.db), logger);
    return store;
  } catch (error) {
    await store?.close();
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
  readonly #folder: string;
  readonly #readOnly: boolean;
  #statements: Statements | undefined;

  constructor(file: DataFile, folder: string, readOnly: boolean) {
    this.#file = file;
    this.#folder = folder;
    this.#readOnly = readOnly;
    this.#statements = Object.fromEntries(
      Object.entries(queries).map(([name, query]) => [name, file.db.prepare(query)]),
    ) as Statements;
    this.blobs = blobKeyv({
      get: async (key) => this.#use((sql) => readBlob(sql, key)),
      has: async (key) => this.#use((sql) => sql.hasBlob.get([key]) !== undefined),
      set: async (blobs) => this.#use((sql) => this.#setBlobs(sql, blobs)),
      delete: async (key) => this.#use((sql) => sql.deleteBlob.run([key]).changes > 0),
      clear: async () => this.#use((sql) => void sql.deleteAllBlobs.run([])),
    });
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
      if (moved || encoded.needs.some((key) => !sql.hasBlob.get([key]))) return false;
      this.#transact(sql, encoded.evenIfFull, () => write(sql, encoded));
      for (const owner of encoded.deletes) this.#deleteBlobsOf(sql, owner);
      return true;
    });
  }

  async range(index: string, range: Range): Promise<IndexEntry[]> {
    const { min = -Infinity, max = Infinity, offset = 0, limit, descending } = range;
    const order = descending ? "descending" : "ascending";
    return this.#use((sql) => sql[order].all([index, min, max, limit, offset])) as IndexEntry[];
  }

  /** Only one process writes this store, so nobody else holds a claim and none is stored. */
  async claim(index: string, { keep, skip, count, nowMs }: Claim): Promise<Claimed> {
    const passOver = new Set([...keep, ...skip]);
    const entries = await this.range(index, { limit: passOver.size + count + 1 });
    const free = entries.filter(({ member }) => !passOver.has(member));
    const due = free.slice(0, count).filter(({ score }) => score <= nowMs);
    return { members: due.map(({ member }) => member), nextMs: free[due.length]?.score ?? Infinity };
  }

  async events(key: string, skip = 0): Promise<unknown[]> {
    const rows = this.#use((sql) => sql.events.all([key, skip])) as { value: string }[];
    return rows.map((row): unknown => JSON.parse(row.value));
  }

  async checkWritable(): Promise<void> {
    this.#use(() => {
      if (!this.#readOnly) {
        fillReserve(this.#folder);
        this.#file.db.exec(`PRAGMA user_version = ${formatVersion}`);
      }
      checkRoom(this.#folder);
    });
  }

  /** SQLite zeroes what it deletes, but earlier copies of those pages stay in its log. */
  async scrub(): Promise<"done" | "busy"> {
    return this.#use(() => (withReserve(this.#folder, () => this.#file.emptyLog()) ? "done" : "busy"));
  }

  async close(): Promise<void> {
    if (!this.#statements) return;
    // libsql's statements outlive their connection, and would write without the lock.
    this.#statements = undefined;
    this.#file.close();
  }

  #setBlobs(sql: Statements, blobs: PackedBlob[]): void {
    for (const parts of inBatches(blobs.flatMap(partsOf))) {
      this.#transact(sql, false, () => {
        for (const part of parts) putPart(sql, part);
        for (const owner of new Set(parts.map(({ key }) => ownerOf(key))))
          if (!sql.version.get([owner])) sql.putEntry.run([unownedIndex, owner, Date.now()]);
      });
    }
  }

  /** The commit has listed the owner as gone, so a sweep finishes this after a crash. */
  #deleteBlobsOf(sql: Statements, owner: string): void {
    const batches = inBatches(sql.ownedParts.all([owner]) as Part[]);
    for (const parts of batches) {
      this.#transact(sql, true, () => {
        for (const { key, part } of parts) sql.deletePart.run([key, part]);
        if (parts === batches.at(-1)) sql.deleteEntry.run([unownedIndex, owner]);
      });
    }
  }

  #transact(sql: Statements, evenIfFull: boolean, change: () => void): void {
    const { db } = this.#file;
    const attempt = (): void => {
      try {
        sql.begin.run([]);
        change();
        sql.commit.run([]);
      } catch (error) {
        // SQLite has already rolled back after some failures, such as a full disk.
        if (db.inTransaction) db.exec("ROLLBACK");
        throw error;
      }
    };
    if (!evenIfFull) return attempt();
    withReserve(this.#folder, attempt, () => {
      this.#file.emptyLog();
      attempt();
      this.#file.emptyLog();
    });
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
