import { createHash } from "node:crypto";
import { z } from "zod";
import type { Ref } from "../core/kernel/ref.js";
import { type BlobChange, blobKey, type Store } from "./store.js";

const Bytes = z.union([z.object({ text: z.string() }), z.object({ base64: z.string() })]);

/**
 * One task's immutable blobs. What is added is staged here and stored by the commit that refers
 * to it, so there is never a reference without its blob, or a blob without an owner.
 */
export class Blobs {
  readonly #store: Store;
  readonly #owner: string;
  readonly #staged = new Map<Ref, unknown>();
  /** One effect reads the same plan and trees many times over. Files, which can be large, are not kept. */
  readonly #read = new Map<Ref, unknown>();

  constructor(store: Store, owner: string) {
    this.#store = store;
    this.#owner = owner;
  }

  /** Equal values get equal references. */
  add(value: unknown): Ref {
    const ref = createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
    if (!this.#read.has(ref)) this.#staged.set(ref, value);
    return ref;
  }

  addBytes(bytes: Buffer): Ref {
    const text = bytes.toString();
    return this.add(Buffer.from(text).equals(bytes) ? { text } : { base64: bytes.toString("base64") });
  }

  async read<T>(ref: Ref, schema: z.ZodType<T>): Promise<T> {
    const value = this.#read.get(ref) ?? (await this.#load(ref));
    if (!this.#staged.has(ref)) this.#read.set(ref, value);
    return schema.parse(value);
  }

  async readBytes(ref: Ref): Promise<Buffer> {
    const stored = Bytes.parse(await this.#load(ref));
    return "text" in stored ? Buffer.from(stored.text) : Buffer.from(stored.base64, "base64");
  }

  staged(): BlobChange[] {
    return [...this.#staged].map(([name, value]) => ({ owner: this.#owner, name, value }));
  }

  async #load(ref: Ref): Promise<unknown> {
    const value = this.#staged.get(ref) ?? (await this.#store.blobs.get(blobKey(this.#owner, ref)));
    if (value === undefined) throw new Error(`Blob ${ref} of ${this.#owner} is missing from the store.`);
    return value;
  }
}
