import { isUtf8 } from "node:buffer";
import { createHash, subtle } from "node:crypto";
import { z } from "zod";
import type { BytesRef, Ref } from "../core/kernel/ref.js";
import { batchesOf } from "./batches.js";
import { type BlobChange, blobKey, type Store } from "./store.js";

/** A task's own text file is stored as JSON, and an attachment or a binary file as it is. */
const Bytes = z.union([z.object({ text: z.string() }), z.instanceof(Buffer)]);

/** Bounds one write, which has to finish within the store's deadline. */
const sendAtOnceBytes = 4 * 1024 * 1024;

/** Up to this size in all, added blobs go in the commit, which saves a write. */
const inCommitBytes = 64 * 1024;
/** A larger file would push many plans, trees and turns out of `RecentBlobs`. */
const recentFileBytes = 64 * 1024;

const hashDigits = 24;

/** The core numbers its own blobs instead. */
export function isNamedByContent(ref: string): boolean {
  return ref.length === hashDigits;
}

/** The JSON of one task's stored blobs, by reference, for as long as there is room. */
export interface RecentBlobs {
  get(ref: string): string | undefined;
  set(ref: string, json: string): void;
}

export interface SizedBlob {
  key: string;
  value: unknown;
  size: number;
}

/**
 * One task's immutable blobs, each named by a hash of its content. What is added stays in memory until
 * it is stored, with or before the commit that refers to it.
 */
export class Blobs {
  readonly #store: Store;
  readonly #owner: string;
  readonly #recent: RecentBlobs | undefined;
  readonly #added = new Map<string, SizedBlob>();
  readonly #storedKeys = new Set<string>();
  /** One effect reads the same plan and trees many times over. Files, which can be large, are not kept. */
  readonly #read = new Map<string, unknown>();

  constructor(store: Store, owner: string, recent?: RecentBlobs) {
    this.#store = store;
    this.#owner = owner;
    this.#recent = recent;
  }

  /** Reads all that this one does. What is added to it is never saved. */
  scratch(): Blobs {
    const copy = new Blobs(this.#store, this.#owner, this.#recent);
    for (const [ref, blob] of this.#added) copy.#added.set(ref, blob);
    return copy;
  }

  /** Equal values get equal references. */
  add<T>(value: T): Ref<T> {
    // Trees compare files by reference, so a binary file is named as format 1 named it.
    const json = Buffer.isBuffer(value) ? `{"base64":"${value.toString("base64")}"}` : JSON.stringify(value);
    const ref = createHash("sha256").update(json).digest("hex").slice(0, hashDigits);
    if (!this.#read.has(ref))
      this.#added.set(ref, { key: blobKey(this.#owner, ref), value, size: json.length });
    return ref as Ref<T>;
  }

  addBytes(bytes: Buffer): BytesRef {
    return this.add<unknown>(isUtf8(bytes) ? { text: bytes.toString() } : bytes) as BytesRef;
  }

  /** For an attachment: it is hashed off the event loop and sent at once, so that its bytes can be let go. */
  async storeBytes(bytes: Buffer): Promise<BytesRef> {
    const ref = Buffer.from(await subtle.digest("SHA-256", bytes)).toString("hex", 0, hashDigits / 2);
    const key = blobKey(this.#owner, ref);
    await saveMissing(this.#store, [{ key, value: bytes, size: bytes.length }]);
    this.#storedKeys.add(key);
    return ref as BytesRef;
  }

  async read<T>(ref: Ref<NoInfer<T>>, schema: z.ZodType<T>): Promise<T> {
    const value = this.#read.get(ref) ?? (await this.#load(ref));
    if (!this.#added.has(ref)) this.#read.set(ref, value);
    return schema.parse(value);
  }

  /** Undefined unless it was added to this, or read through it. */
  peek<T>(ref: Ref<NoInfer<T>>, schema: z.ZodType<T>): T | undefined {
    return schema.optional().parse(this.#read.get(ref) ?? this.#added.get(ref)?.value);
  }

  async readBytes(ref: BytesRef): Promise<Buffer> {
    const stored = Bytes.parse(await this.#load(ref));
    return Buffer.isBuffer(stored) ? stored : Buffer.from(stored.text);
  }

  /** Sends those that the store lacks, and gives the keys of all that were added, for a commit's `needs`. */
  async save(): Promise<string[]> {
    const added = [...this.#added.values()];
    await saveMissing(this.#store, added);
    return [...added.map(({ key }) => key), ...this.#storedKeys];
  }

  /** Those that a commit should write itself, and the keys of the rest, which are stored by now. */
  async forCommit(): Promise<{ blobs: BlobChange[]; needs: string[] }> {
    const added = [...this.#added];
    if (added.reduce((bytes, [, { size }]) => bytes + size, 0) > inCommitBytes)
      return { blobs: [], needs: await this.save() };
    const blobs = added.map(([name, { value }]) => ({ owner: this.#owner, name, value }));
    return { blobs, needs: [...this.#storedKeys] };
  }

  async #load(ref: string): Promise<unknown> {
    const added = this.#added.get(ref);
    if (added) return added.value;
    const known = this.#recent?.get(ref);
    if (known !== undefined) return JSON.parse(known);
    const value: unknown = await this.#store.blobs.get(blobKey(this.#owner, ref));
    if (value === undefined) throw new Error(`Blob ${ref} of ${this.#owner} is missing from the store.`);
    if (this.#recent) remember(this.#recent, ref, value);
    return value;
  }
}

export function remember(recent: RecentBlobs, ref: string, value: unknown): void {
  if (Buffer.isBuffer(value) || ((value as { text?: string } | null)?.text?.length ?? 0) > recentFileBytes)
    return;
  recent.set(ref, JSON.stringify(value));
}

export async function saveMissing(store: Store, blobs: SizedBlob[]): Promise<void> {
  const stored = await store.blobs.hasMany(blobs.map(({ key }) => key));
  const missing = blobs.filter((_, at) => !stored[at]);
  for (const batch of batchesOf(missing, sendAtOnceBytes)) await store.blobs.setMany(batch);
}
