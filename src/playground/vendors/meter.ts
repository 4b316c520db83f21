import { createHash } from "node:crypto";
import type { Usage } from "../../models/model.js";
import type { Prompt, Segment } from "./dialect.js";

export const BYTES_PER_TOKEN = 4;
const IMAGE_TOKENS = 1_500;
const MIN_CACHED_TOKENS = 1_024;
const AUTOMATIC_CACHE_STEP = 128;
const CACHE_MS = 5 * 60_000;
const MAX_ENTRIES = 20_000;

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** Cache marks move from one request to the next, and are no part of what the model reads. */
export const withoutMarks = (content: unknown): string =>
  JSON.stringify(content, (key, value: unknown) =>
    key === "cache_control" || key === "prompt_cache_breakpoint" ? undefined : value,
  );

interface Prefix {
  hash: string;
  tokens: number;
  marked: boolean;
}

function prefixesOf(model: string, segments: Segment[]): Prefix[] {
  const hash = createHash("sha256").update(model);
  let tokens = 0;
  return segments.map(({ content, marked }) => {
    const json = withoutMarks(content);
    const image = /^\{"type":"(image|input_image|image_url)"/.test(json);
    tokens += image ? IMAGE_TOKENS : tokensIn(json);
    return { hash: hash.update(json).copy().digest("base64"), tokens, marked };
  });
}

/** Counts a prompt's tokens, and remembers its prefixes as the vendors' caches do. */
export class Meter {
  /** Oldest first. */
  private readonly expiryMs = new Map<string, number>();

  measure(model: string, { segments, caching, lookback }: Prompt): Omit<Usage, "outputTokens"> {
    const prefixes = prefixesOf(model, segments);
    const total = prefixes.at(-1)?.tokens ?? 0;
    const long = prefixes.filter(({ tokens }) => tokens >= MIN_CACHED_TOKENS);
    const stored = caching === "marked" ? long.filter(({ marked }) => marked) : long;
    const marks = caching === "marked" ? stored.map((prefix) => long.indexOf(prefix)) : [long.length];
    const hit = long.findLast(
      ({ hash }, at) =>
        (this.expiryMs.get(hash) ?? 0) > Date.now() &&
        marks.some((mark) => at <= mark && mark - at < lookback),
    );
    for (const { hash } of stored) this.remember(hash);

    // An automatic cache is read in whole steps, and writing to it is free.
    const step = caching === "marked" ? 1 : AUTOMATIC_CACHE_STEP;
    const cacheReadTokens = Math.floor((hit?.tokens ?? 0) / step) * step;
    const cacheWriteTokens = caching === "marked" ? (stored.at(-1)?.tokens ?? 0) - cacheReadTokens : 0;
    return { inputTokens: total - cacheReadTokens - cacheWriteTokens, cacheReadTokens, cacheWriteTokens };
  }

  private remember(hash: string): void {
    this.expiryMs.delete(hash);
    this.expiryMs.set(hash, Date.now() + CACHE_MS);
    if (this.expiryMs.size <= MAX_ENTRIES) return;
    const [oldest = ""] = this.expiryMs.keys();
    this.expiryMs.delete(oldest);
  }
}
