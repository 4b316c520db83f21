import { isUtf8 } from "node:buffer";
import { createHash, subtle } from "node:crypto";
import { z } from "zod";
import type { BytesRef, Ref } from "../core/kernel/ref.js";
import { batchesOf } from "./batches.js";
import { blobKey, type Store } from "./store.js";

/** A task's own text file is stored as JSON, and an attachment or a binary file as it is. */
const Bytes = z.union([z.object({ text: z.string() }), z.instanceof(Buffer)]);

/** Bounds one write, which has to finish within the store's deadline. */
const sendAtOnceBytes = 4 * 1024 * 1024;

export interface SizedBlob {
  key: string;
  value: unknown;
  size: number;
}

/**
 * One task's immutable blobs, each named by a hash of its content. What is added stays in memory until
 * `save`, which comes before the commit that refers to it.
 */
export class Blobs {
  readonly #store: Store;
  readonly #owner: string;
  readonly #added = new Map<string, SizedBlob>();
  readonly #storedKeys = new Set<string>();
  /** One effect reads the same plan and trees many times over. Files, which can be large, are not kept. */
  readonly #read = new Map<string, unknown>();

  constructor(store: Store, owner: string) {
    this.#store = store;
    this.#owner = owner;
  }

  /** Reads all that this one does. What is added to it is never saved. */
  scratch(): Blobs {
    const copy = new Blobs(this.#store, this.#owner);
    for (const [ref, blob] of this.#added) copy.#added.set(ref, blob);
    return copy;
  }

  /** Equal values get equal references. */
  add<T>(value: T): Ref<T> {
    // Trees compare files by reference, so a binary file is named as format 1 named it.
    const json = Buffer.isBuffer(value) ? `{"base64":"${value.toString("base64")}"}` : JSON.stringify(value);
    const ref = createHash("sha256").update(json).digest("hex").slice(0, 24);
    if (!this.#read.has(ref))
      this.#added.set(ref, { key: blobKey(this.#owner, ref), value, size: json.length });
    return ref as Ref<T>;
  }

  addBytes(bytes: Buffer): BytesRef {
    return this.add<unknown>(isUtf8(bytes) ? { text: bytes.toString() } : bytes) as BytesRef;
  }

  /** For an attachment: it is hashed off the event loop and sent at once, so that its bytes can be let go. */
  async storeBytes(bytes: Buffer): Promise<BytesRef> {
    const ref = Buffer.from(await subtle.digest("SHA-256", bytes)).toString("hex", 0, 12);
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

  async #load(ref: string): Promise<unknown> {
    const added = this.#added.get(ref);
    const value: unknown = added ? added.value : await this.#store.blobs.get(blobKey(this.#owner, ref));
    if (value === undefined) throw new Error(`Blob ${ref} of ${this.#owner} is missing from the store.`);
    return value;
  }
}

export async function saveMissing(store: Store, blobs: SizedBlob[]): Promise<void> {
  const stored = await store.blobs.hasMany(blobs.map(({ key }) => key));
  const missing = blobs.filter((_, at) => !stored[at]);
  for (const batch of batchesOf(missing, sendAtOnceBytes)) await store.blobs.setMany(batch);
}
