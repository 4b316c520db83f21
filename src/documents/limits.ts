const megabyte = 1024 * 1024;

export const limits = {
  messages: 2_000,
  files: 20,
  fileBytes: 20 * megabyte,
  /** Anthropic's 5 MB, which it counts after base64. OpenAI takes more. */
  imageBytes: 3.75 * megabyte,
  imagePixels: 8_000,
  parseMs: 60_000,
  parseMemoryBytes: 768 * megabyte,
};

/** Rounded up, so that a size past a limit never reads the same as the limit. */
export function megabytes(bytes: number): string {
  return `${Math.ceil((bytes / megabyte) * 100) / 100} MB`;
}

/** Why a file gave nothing to read: a sentence for the thread, with the remedy where there is one. */
export interface Unread {
  ok: false;
  reason: string;
}

export function unread(reason: string): Unread {
  return { ok: false, reason };
}
