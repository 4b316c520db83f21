import type Keyv from "keyv";

/** The version of everything that a store holds. Older data is migrated, and newer is refused untouched. */
export const formatVersion = 2;

/** Lists owners that were given blobs while they had no record, by the time of the last one. */
export const unownedIndex = "blobs/unowned";

export interface Stored {
  /** Starts at 1 and rises with each write. */
  version: number;
  value: unknown;
}

/** `version` is the one that was read, or 0 for a record that must not exist yet. */
export type RecordChange =
  | {
      op: "put";
      key: string;
      version: number;
      value: unknown;
      /** Added to the record's own, unless a migration sets `replacesEvents`. */
      events?: unknown[];
      replacesEvents?: boolean;
      /** The keys of blobs that were written for it beforehand. The commit fails if one has gone since. */
      needs?: string[];
    }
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
  /**
   * Small blobs. Those that are named by number must come this way: two racing decisions give one number
   * to different values, so only the commit that wins may write them. Large ones are written beforehand.
   */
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

/** A replica's whole claim on an index's due members. What it claimed before and does not keep is released. */
export interface Claim {
  replica: string;
  /** Those that it is still working on. */
  keep: string[];
  /** Those that it does not want just now. */
  skip: string[];
  /** How many more it wants. */
  count: number;
  /** The most that all replicas may hold together. */
  sharedLimit: number | null;
  /** A member is due once its score is no later than this. */
  nowMs: number;
  /** The claim ends after this long, unless it is made again. */
  forMs: number;
}

export interface Claimed {
  /** Newly claimed, in the index's order. */
  members: string[];
  /** The score of the first member that is still free and not skipped, or Infinity. */
  nextMs: number;
}

/** `busy`: ask again later. `denied`: the server does not let its clients rewrite its files. */
export type Scrubbed = "done" | "busy" | "denied";

/**
 * Values are JSON. Commits and claims take effect in the order of their calls. A method that cannot reach
 * the data throws `StoreUnavailable`, and never guesses.
 */
export interface Store {
  get(key: string): Promise<Stored | undefined>;
  /**
   * All or nothing, and durable once it resolves. False means that a version did not match, or that a
   * needed blob is gone. A full store still takes one that deletes a record or changes only indexes.
   */
  commit(commit: Commit): Promise<boolean>;
  /** Ordered by score, then by member. */
  range(index: string, range: Range): Promise<IndexEntry[]>;
  /** Atomic. A full store still grants claims. */
  claim(index: string, claim: Claim): Promise<Claimed>;
  /** A record's events in order, leaving out the first `skip`. */
  events(key: string, skip?: number): Promise<unknown[]>;
  /** Holds JSON values and Buffers, by `blobKey`. */
  readonly blobs: Keyv;
  /** Throws `StoreUnavailable` unless a write would succeed now. It stores nothing, so a reader may ask. */
  checkWritable(): Promise<void>;
  /** Takes what was deleted out of the store's files. */
  scrub(): Promise<Scrubbed>;
  close(): Promise<void>;
}

export function blobKey(owner: string, name: string): string {
  return `${owner}/${name}`;
}

export function ownerOf(key: string): string {
  return key.slice(0, key.lastIndexOf("/"));
}

/** After a commit throws this, its outcome is unknown. */
export class StoreUnavailable extends Error {}
