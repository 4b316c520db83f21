import { SetupError } from "../core/setup-error.js";
import { type PackedBlob, packBlobSync } from "./blob-keyv.js";
import { blobKey, type Commit, formatVersion, type IndexChange } from "./store.js";

export interface EncodedCommit {
  /** Every record's version must match before anything is written. */
  expected: { key: string; version: number }[];
  needs: string[];
  /** Written first, so that a delete in the same commit leaves none behind. */
  blobs: PackedBlob[];
  puts: { key: string; version: number; text: string; events: string[]; replacesEvents: boolean }[];
  deletes: string[];
  indexes: IndexChange[];
  /** Deleting is how a full store is freed, and start-up changes indexes, so neither may be refused. */
  evenIfFull: boolean;
}

/** Does all that can fail on a bad value before a store writes, since Redis cannot roll back. */
export function encodeCommit(commit: Commit): EncodedCommit {
  const { records = [], indexes = [], blobs = [] } = commit;
  const unordered = indexes.find(({ score }) => score !== null && !Number.isFinite(score));
  if (unordered) throw new TypeError(`The score of ${unordered.member} in ${unordered.index} is not finite.`);

  const encoded: EncodedCommit = {
    expected: records,
    needs: records.flatMap((change) => (change.op === "put" ? (change.needs ?? []) : [])),
    blobs: blobs.map(({ owner, name, value }) => ({ key: blobKey(owner, name), bytes: packBlobSync(value) })),
    puts: [],
    deletes: [],
    indexes,
    evenIfFull:
      records.some(({ op }) => op === "delete") ||
      (blobs.length === 0 && records.every(({ op }) => op === "check")),
  };
  for (const change of records) {
    if (change.op === "delete") encoded.deletes.push(change.key);
    if (change.op !== "put") continue;
    const { key, version, value, events = [], replacesEvents = false } = change;
    encoded.puts.push({
      key,
      version: version + 1,
      text: json(value),
      events: events.map(json),
      replacesEvents,
    });
  }
  return encoded;
}

function json(value: unknown): string {
  if (value === undefined) throw new TypeError("A stored value must be JSON, not undefined.");
  return JSON.stringify(value);
}

export function refuseNewerFormat(found: number, setting: string): void {
  if (found <= formatVersion) return;
  throw new SetupError(
    `The data at ${setting} has format ${found} and this Tiller reads up to ${formatVersion}: upgrade Tiller, or point ${setting} elsewhere.`,
  );
}

/** A reader cannot migrate, and must not read old records as if they were new. */
export class NotMigrated extends SetupError {
  constructor(setting: string) {
    super(
      `The data at ${setting} is from an earlier Tiller, and has not been migrated yet: back it up, stop the earlier Tiller, and run "tiller start".`,
    );
  }
}
