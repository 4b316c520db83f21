import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** What Excel and Notepad save: the detector's name for each, and the name that people know. */
export const encodingNames: Record<string, string> = {
  "utf-16": "UTF-16",
  gb18030: "GBK",
  big5hkscs: "Big5",
  cp932: "Shift_JIS",
  cp949: "EUC-KR",
  cp1251: "Windows-1251",
  cp1252: "Windows-1252",
};

/** The detector scores a table that it gets right at 0.01 to 0.2, so its own threshold of 0.2 would refuse most. */
const minConfidence = 0.01;

/**
 * Rows of figures drown out a header, and so does a name that recurs in every row. The detector is
 * given only the lines that are not ASCII, each once and without its digits.
 */
export function tellingLines(bytes: Buffer): string[] {
  const lines = bytes
    .toString("latin1")
    .split(/[\r\n]+/)
    .filter((line) => /[\x80-\xff]/.test(line));
  return [...new Set(lines.map((line) => line.replaceAll(/\d+/g, "")))];
}

/** The detector's name for the likeliest of `encodingNames` and `rivals`, or null if it is unsure. */
export function detectEncoding(lines: string[], rivals: string[] = []): string | null {
  // Loaded here, so that a Tiller that meets only UTF-8 never holds its tables.
  const { chardet } = require("jschardet") as typeof import("jschardet");
  const options = { includeEncodings: [...Object.keys(encodingNames), ...rivals], compatNames: false };
  const { encoding, confidence } = chardet.detect(Buffer.from(lines.join("\n"), "latin1"), options);
  return confidence >= minConfidence ? encoding : null;
}
