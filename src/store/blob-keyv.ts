import { promisify } from "node:util";
import {
  brotliCompress,
  brotliCompressSync,
  brotliDecompress,
  brotliDecompressSync,
  type BrotliOptions,
  constants,
} from "node:zlib";
import Keyv, { type KeyvOptions } from "keyv";

export interface PackedBlob {
  key: string;
  bytes: Buffer;
}

/** Where a store keeps its blobs' bytes. */
export interface BlobBackend {
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  /** Also lists in `unownedIndex` each owner that has no record. */
  set(blobs: PackedBlob[]): Promise<unknown>;
  delete(key: string): Promise<boolean>;
  clear(): Promise<void>;
}

/** The bits of a packed blob's first byte. Without the first, the rest is JSON. */
const isBuffer = 1;
const isCompressed = 2;

const compressFromBytes = 256;
/** Larger blobs go to the thread pool, so that a file never holds up a click. */
const inThreadFromBytes = 64 * 1024;

/** A Keyv of JSON values and Buffers, which it compresses. */
export function blobKeyv(backend: BlobBackend): Keyv {
  // Keyv hands its adapter strings. Latin-1 carries one byte in each character, so nothing grows.
  const setMany = (entries: { key: string; value: string }[]): Promise<unknown> =>
    backend.set(entries.map(({ key, value }) => ({ key, bytes: Buffer.from(value, "latin1") })));
  const options = {
    store: {
      ...backend,
      get: async (key: string) => (await backend.get(key))?.toString("latin1"),
      set: (key: string, value: string) => setMany([{ key, value }]),
      setMany,
    },
    serialize: async ({ value }: { value: unknown }) => (await packBlob(value)).toString("latin1"),
    deserialize: async (text: string) => ({ value: await unpackBlob(Buffer.from(text, "latin1")) }),
    useKeyPrefix: false,
    throwOnErrors: true,
  };
  return new Keyv(options as KeyvOptions);
}

export function packBlobSync(value: unknown): Buffer {
  const plain = plainBytes(value);
  return packed(
    value,
    plain,
    plain.length < compressFromBytes ? plain : brotliCompressSync(plain, tuning(plain)),
  );
}

async function packBlob(value: unknown): Promise<Buffer> {
  const plain = plainBytes(value);
  if (plain.length < inThreadFromBytes) return packBlobSync(value);
  return packed(value, plain, await promisify(brotliCompress)(plain, tuning(plain)));
}

async function unpackBlob(bytes: Buffer): Promise<unknown> {
  const kind = bytes.readUInt8(0);
  let plain = bytes.subarray(1);
  if (kind & isCompressed)
    plain =
      plain.length < inThreadFromBytes
        ? brotliDecompressSync(plain)
        : await promisify(brotliDecompress)(plain);
  return kind & isBuffer ? plain : JSON.parse(plain.toString());
}

function plainBytes(value: unknown): Buffer {
  if (value === undefined) throw new TypeError("A blob must be JSON or a Buffer, not undefined.");
  return Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
}

/** Images and archives do not shrink, and are kept as they are. */
function packed(value: unknown, plain: Buffer, compressed: Buffer): Buffer {
  const shrank = compressed.length < plain.length;
  const kind = (Buffer.isBuffer(value) ? isBuffer : 0) | (shrank ? isCompressed : 0);
  return Buffer.concat([Buffer.of(kind), shrank ? compressed : plain]);
}

/** Brotli's default quality is meant for files that are compressed once, and is far too slow here. */
function tuning({ length }: Buffer): BrotliOptions {
  // Setting up a window that is larger than a small blob takes longer than compressing it.
  const windowBits = Math.min(Math.ceil(Math.log2(length + 1024)), constants.BROTLI_DEFAULT_WINDOW);
  return {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: 5,
      [constants.BROTLI_PARAM_SIZE_HINT]: length,
      [constants.BROTLI_PARAM_LGWIN]: windowBits,
    },
  };
}
