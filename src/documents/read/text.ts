import { isUtf8 } from "node:buffer";
import { sentence } from "../../text/sentence.js";
import { detectEncoding, encodingNames, tellingLines } from "../detect-encoding.js";
import { type Contents, Refused } from "./contents.js";
import { type Format, isTable } from "./formats.js";
import { readCsv } from "./tables/csv.js";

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
  const { default: iconv } = await import("iconv-lite");
  // UTF-16 has two bytes a character, so cutting it into lines of single bytes would garble it.
  const isUtf16 = ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
  const encoding = isUtf16 ? "utf-16" : detectEncoding(tellingLines(bytes));
  const text = encoding ? iconv.decode(bytes, encoding) : null;
  // Bytes that the encoding lacks show that it is the wrong one.
  return { text: text?.includes("\ufffd") ? null : text, encoding: encodingNames[encoding ?? ""] ?? "" };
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
