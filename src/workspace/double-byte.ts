import { createHash } from "node:crypto";
import iconv from "iconv-lite";
import { LRUCache } from "lru-cache";
import { detectEncoding, encodingNames, tellingLines } from "../documents/detect-encoding.js";
import { sharedEnds } from "./shared-ends.js";

/** Each one's tables, narrowest first, so that an edit adds no character that the file's own tools may lack. */
const codecs: Record<string, string[]> = {
  GBK: ["cp936", "gb18030"],
  Big5: ["cp950", "big5hkscs"],
  Shift_JIS: ["cp932"],
  "EUC-KR": ["cp949"],
};
/** Never decoded. Unless the detector may choose them, it takes them for one of the above. */
const rivals = ["euc_jis_2004", "koi8-r"];
const sampleBytes = 4000;

/** By the sample's hash, since every search decodes every such file. */
const detected = new LRUCache<string, string>({ max: 50_000 });

/** How a file in GBK, Big5, Shift_JIS or EUC-KR was read. */
export interface DoubleByte {
  codec: string;
  /** Set if encoding its text would change these bytes, as when a character has two codes. */
  inexact: Buffer | null;
}

export function decodeDoubleByte(
  bytes: Buffer,
): { text: string; encoding: string; doubleByte: DoubleByte } | null {
  const encoding = detect(bytes);
  for (const codec of codecs[encoding] ?? []) {
    const text = iconv.decode(bytes, codec, { stripBOM: false });
    if (text.includes("\ufffd")) continue;
    const inexact = iconv.encode(text, codec).equals(bytes) ? null : bytes;
    return { text, encoding, doubleByte: { codec, inexact } };
  }
  return null;
}

/** The bytes, or the first character that they would not give back. */
export function encodeDoubleByte(text: string, { codec, inexact }: DoubleByte): Buffer | { lacks: string } {
  const read = (bytes: Buffer): string => iconv.decode(bytes, codec, { stripBOM: false });
  const bytes = inexact ? spliced(inexact, text, codec, read) : iconv.encode(text, codec);
  const back = read(bytes);
  if (back === text) return bytes;
  return { lacks: String.fromCodePoint(text.codePointAt(sharedEnds(text, back).before) ?? 0xfffd) };
}

/** Encodes only the passage in which `text` differs from the old bytes' text. */
function spliced(old: Buffer, text: string, codec: string, read: (bytes: Buffer) => string): Buffer {
  const oldText = read(old);
  const offsetOf = (characters: number): number => {
    const opening = oldText.slice(0, characters);
    let [low, high] = [0, old.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (read(old.subarray(0, middle)).startsWith(opening)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const { before, after } = sharedEnds(oldText, text);
  return Buffer.concat([
    old.subarray(0, offsetOf(before)),
    iconv.encode(text.slice(before, text.length - after), codec),
    old.subarray(offsetOf(oldText.length - after)),
  ]);
}

function detect(bytes: Buffer): string {
  let size = 0;
  const sample = tellingLines(bytes).filter(({ length }) => (size += length) - length < sampleBytes);
  const key = createHash("sha256").update(sample.join("\n")).digest("base64");
  const encoding = detected.get(key) ?? encodingNames[detectEncoding(sample, rivals) ?? ""] ?? "";
  detected.set(key, encoding);
  return encoding;
}
