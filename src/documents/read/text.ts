import { isUtf8 } from "node:buffer";
import { sentence } from "../../text/sentence.js";
import { type Contents, Refused } from "./contents.js";
import { type Format, isTable } from "./formats.js";
import { readCsv } from "./tables/csv.js";

/** What Excel and Notepad save: the detector's name for each, and the name that people know. */
const encodings: Record<string, string> = {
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

export async function readText(bytes: Buffer, format: Format): Promise<Contents> {
  const { text, encoding } = isUtf8(bytes)
    ? { text: new TextDecoder().decode(bytes), encoding: "UTF-8" }
    : await decode(bytes);
  if (text === "") throw new Refused(sentence("files.empty"));
  if (!text || text.includes("\0")) {
    const reason = text ? "files.zeroBytes" : "files.unsureEncoding";
    throw new Refused(sentence(format === "other" ? "files.unknownType" : reason));
  }
  const { tables, notices } = isTable(format, text) ? readCsv(text, format) : { tables: [], notices: [] };
  if (encoding !== "UTF-8") notices.unshift(sentence("files.encoding", { encoding, ...linesToShow(text) }));
  return { text, tables, notices };
}

async function decode(bytes: Buffer): Promise<{ text: string | null; encoding: string }> {
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  // Rows of figures drown out a header, and so does a name that recurs in every row. The detector is
  // given only the lines that are not ASCII, each once and without its digits.
  const lines = bytes
    .toString("latin1")
    .split(/[\r\n]+/)
    .filter((line) => /[\x80-\xff]/.test(line));
  const sample = [...new Set(lines.map((line) => line.replaceAll(/\d+/g, "")))].join("\n");
  const options = { includeEncodings: Object.keys(encodings), compatNames: false };
  // UTF-16 has two bytes a character, so cutting it into lines of single bytes would garble it.
  const isUtf16 = ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
  const { encoding, confidence } = isUtf16
    ? { encoding: "utf-16", confidence: 1 }
    : chardet.detect(Buffer.from(sample, "latin1"), options);
  const text = encoding && confidence >= minConfidence ? iconv.decode(bytes, encoding) : null;
  // Bytes that the encoding lacks show that it is the wrong one.
  return { text: text?.includes("\ufffd") ? null : text, encoding: encodings[encoding ?? ""] ?? "" };
}

/** A first line that is all ASCII looks right in any encoding, so the first that is not comes with it. */
function linesToShow(text: string): { firstLine: string; laterLine: string | null } {
  const lineAt = (index: number): string => {
    const start = Math.max(text.lastIndexOf("\n", index) + 1, index - 60);
    return (text.slice(start, start + 120).split(/[\r\n]/)[0] ?? "").toWellFormed();
  };
  const firstLine = lineAt(text.search(/\S/));
  const telling = text.search(/\P{ASCII}/u);
  return { firstLine, laterLine: telling < 0 || /\P{ASCII}/u.test(firstLine) ? null : lineAt(telling) };
}
