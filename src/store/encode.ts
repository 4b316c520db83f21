import type { KeyvOptions } from "keyv";
import { SetupError } from "../core/setup-error.js";
import { blobKey, type Commit, formatVersion, type IndexChange } from "./store.js";

export interface EncodedCommit {
  /** Every record's version must match before anything is written. */
  expected: { key: string; version: number }[];
  /** Written first, so that a delete in the same commit leaves none behind. */
  blobs: { owner: string; key: string; text: string }[];
  puts: { key: string; version: number; text: string; events: string[] }[];
  deletes: string[];
  indexes: IndexChange[];
}

/** Plain JSON, as a commit writes it. Keyv's own format escapes leading colons, and is slow to read. */
export const keyvOptions: KeyvOptions = {
  serialize: JSON.stringify,
  deserialize: JSON.parse,
  useKeyPrefix: false,
  throwOnErrors: true,
};

/** Does all that can fail on a bad value before a store writes, since Redis cannot roll back. */
export function encodeCommit(commit: Commit): EncodedCommit {
  const { records = [], indexes = [], blobs = [] } = commit;
  const unordered = indexes.find(({ score }) => score !== null && !Number.isFinite(score));
  if (unordered) throw new TypeError(`The score of ${unordered.member} in ${unordered.index} is not finite.`);

  const encoded: EncodedCommit = { expected: records, blobs: [], puts: [], deletes: [], indexes };
  for (const { owner, name, value } of blobs)
    encoded.blobs.push({ owner, key: blobKey(owner, name), text: json({ value }) });
  for (const change of records) {
    if (change.op === "delete") encoded.deletes.push(change.key);
    if (change.op !== "put") continue;
    const { key, version, value, events = [] } = change;
    encoded.puts.push({ key, version: version + 1, text: json(value), events: events.map(json) });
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
