import type { Text } from "../text/sentence.js";

const megabyte = 1024 * 1024;

export const limits = {
  messages: 2_000,
  files: 20,
  fileBytes: 20 * megabyte,
  /** Anthropic's 5 MB, which it counts after base64. OpenAI takes more. */
  imageBytes: 3.75 * megabyte,
  imagePixels: 8_000,
  /** What the parts of a Word, Excel or PowerPoint file, which is a zip archive, may add up to. */
  unpackedBytes: 150 * megabyte,
  /** One file's text and tables together. */
  textBytes: 64 * megabyte,
  parseMs: 60_000,
  parseMemoryBytes: 768 * megabyte,
};

/** Why a file gave nothing to read: a sentence for the thread, with the remedy where there is one. */
export interface Unread {
  ok: false;
  reason: Text;
}

export function unread(reason: Text): Unread {
  return { ok: false, reason };
}
