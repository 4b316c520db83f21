import { cutNotice } from "../../workspace/cut.js";

/** On the safe side for every script: English has about four bytes to a token, and Chinese three. */
export const bytesPerToken = 3;
/** No text is cut below this, which spares constraints, criteria and other short fields. */
const shortestCutBytes = 3000;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / bytesPerToken);
}

export function withinTokens(text: string, tokens: number): string {
  return cutMiddle(text, tokens * bytesPerToken, (bytes) => cutNotice(bytes, "bytes"));
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

/** The largest common size to which the longest texts can be cut so as to save `excess` bytes. */
function waterLevel(sizes: number[], excess: number): number {
  const longestFirst = sizes.toSorted((a, b) => b - a);
  let total = 0;
  for (const [i, size] of longestFirst.entries()) {
    total += size;
    const level = Math.floor((total - excess) / (i + 1));
    if (level >= (longestFirst[i + 1] ?? 0)) return level;
  }
  return 0;
}

/**
 * Renders an input within its cap by cutting the middle out of its longest texts, each marked with
 * `notice`. Null if even that is not enough.
 */
export function renderWithin(
  input: object,
  capTokens: number,
  render: (input: object) => string,
  notice: (bytesLeftOut: number) => string,
): string | null {
  const sizes: number[] = [];
  const capBytes = capTokens * bytesPerToken;
  mapTexts(input, (text) => (sizes.push(Buffer.byteLength(text)), text));
  // A text can be 20 MB, so it is brought down to the cap before anything is rendered.
  let level = capBytes;
  for (let pass = 0; pass < 8; pass++) {
    const text = render(mapTexts(input, (item) => cutMiddle(item, level, notice)));
    const excess = Buffer.byteLength(text) - capBytes;
    if (excess <= 0) return text;
    if (level === shortestCutBytes) break;
    const shown = sizes.map((size) => Math.min(size, level));
    level = Math.max(shortestCutBytes, waterLevel(shown, excess + 500 * 4 ** pass));
  }
  return null;
}

function cutMiddle(text: string, maxBytes: number, notice: (bytesLeftOut: number) => string): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const bytes = Buffer.from(text);
  const half = Math.floor(maxBytes / 2);
  const whole = (part: Buffer): string => part.toString().replaceAll(/^\uFFFD+|\uFFFD+$/g, "");
  return `${whole(bytes.subarray(0, half))}${notice(bytes.length - 2 * half)}${whole(bytes.subarray(-half))}`;
}
