import type Keyv from "keyv";

/** The version of everything that a store holds. Data of a newer format is refused untouched. */
export const formatVersion = 1;

export interface Stored {
  /** Starts at 1 and rises with each write. */
  version: number;
  value: unknown;
}

/** `version` is the one that was read, or 0 for a record that must not exist yet. */
export type RecordChange =
  | { op: "put"; key: string; version: number; value: unknown; events?: unknown[] }
  /** Removes the record with its events, and every blob that it owns. */
  | { op: "delete"; key: string; version: number }
  /** Changes nothing, but fails the commit if the record has moved on. */
  | { op: "check"; key: string; version: number };

/** A null score takes the member out of the index. */
export interface IndexChange {
  index: string;
  member: string;
  score: number | null;
}

/** Read back with `store.blobs.get(blobKey(owner, name))`. The owner is a record's key. */
export interface BlobChange {
  owner: string;
  name: string;
  value: unknown;
}

export interface Commit {
  records?: RecordChange[];
  indexes?: IndexChange[];
  blobs?: BlobChange[];
}

export interface Range {
  /** Both bounds are inclusive. */
  min?: number;
  max?: number;
  offset?: number;
  limit: number;
  descending?: boolean;
}

export interface IndexEntry {
  member: string;
  score: number;
}

/** Values are JSON. A method that cannot reach the data throws `StoreUnavailable`, and never guesses. */
export interface Store {
  get(key: string): Promise<Stored | undefined>;
  /** All or nothing, and durable once it resolves. False means that a version did not match. */
  commit(commit: Commit): Promise<boolean>;
  /** Ordered by score, then by member. */
  range(index: string, range: Range): Promise<IndexEntry[]>;
  /** A record's events in order, leaving out the first `skip`. */
  events(key: string, skip?: number): Promise<unknown[]>;
  readonly blobs: Keyv;
  close(): Promise<void>;
}

export function blobKey(owner: string, name: string): string {
  return `${owner}/${name}`;
}

/** After a commit throws this, its outcome is unknown. */
export class StoreUnavailable extends Error {}
