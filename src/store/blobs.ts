import { createHash } from "node:crypto";
import { z } from "zod";
import { BytesRef, type Ref } from "../core/kernel/ref.js";
import { type BlobChange, blobKey, type Store } from "./store.js";

const Bytes = z.union([z.object({ text: z.string() }), z.object({ base64: z.string() })]);

/**
 * One task's immutable blobs. What is added is staged here and stored by the commit that refers
 * to it, so there is never a reference without its blob, or a blob without an owner.
 */
export class Blobs {
  readonly #store: Store;
  readonly #owner: string;
  readonly #staged = new Map<string, unknown>();
  /** One effect reads the same plan and trees many times over. Files, which can be large, are not kept. */
  readonly #read = new Map<string, unknown>();

  constructor(store: Store, owner: string) {
    this.#store = store;
    this.#owner = owner;
  }

  /** Equal values get equal references. */
  add<T>(value: T): Ref<T> {
    const ref = createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
    if (!this.#read.has(ref)) this.#staged.set(ref, value);
    return ref as Ref<T>;
  }

  addBytes(bytes: Buffer): BytesRef {
    const text = bytes.toString();
    const stored = Buffer.from(text).equals(bytes) ? { text } : { base64: bytes.toString("base64") };
    return this.add<unknown>(stored) as BytesRef;
  }

  async read<T>(ref: Ref<NoInfer<T>>, schema: z.ZodType<T>): Promise<T> {
    const value = this.#read.get(ref) ?? (await this.#load(ref));
    if (!this.#staged.has(ref)) this.#read.set(ref, value);
    return schema.parse(value);
  }

  async readBytes(ref: BytesRef): Promise<Buffer> {
    const stored = Bytes.parse(await this.#load(ref));
    return "text" in stored ? Buffer.from(stored.text) : Buffer.from(stored.base64, "base64");
  }

  staged(): BlobChange[] {
    return [...this.#staged].map(([name, value]) => ({ owner: this.#owner, name, value }));
  }

  async #load(ref: string): Promise<unknown> {
    const value = this.#staged.get(ref) ?? (await this.#store.blobs.get(blobKey(this.#owner, ref)));
    if (value === undefined) throw new Error(`Blob ${ref} of ${this.#owner} is missing from the store.`);
    return value;
  }
}
