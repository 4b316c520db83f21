import { isUtf8 } from "node:buffer";
import { decodeDoubleByte, type DoubleByte, encodeDoubleByte } from "./double-byte.js";

type Encoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Windows-1252";

/** A file's text, with all that it takes to turn the same text back into the same bytes. */
export interface Decoded {
  /** Without the byte order mark, and with its own line endings. */
  text: string;
  encoding: string;
  hasByteOrderMark: boolean;
  doubleByte?: DoubleByte;
}

const mark = "\ufeff";
/** Bytes 0x80 to 0x9F. The five that Windows leaves unassigned stand for themselves, so any bytes survive. */
const windowsCharacters = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Null for a binary file. Whatever is not UTF-8, marked as UTF-16 or detected as double-byte is taken for Windows-1252. */
export function decode(bytes: Buffer): Decoded | null {
  const encoding = encodingOf(bytes);
  const whole = charactersOf(bytes, encoding);
  if (whole.includes("\0")) return null;
  const detected = encoding === "Windows-1252" && decodeDoubleByte(bytes);
  if (detected) return { ...detected, hasByteOrderMark: false };
  const hasByteOrderMark = whole.startsWith(mark);
  return { text: hasByteOrderMark ? whole.slice(1) : whole, encoding, hasByteOrderMark };
}

/** The bytes, or the first character that the encoding cannot hold. */
export function encode({
  text,
  encoding,
  hasByteOrderMark,
  doubleByte,
}: Decoded): Buffer | { lacks: string } {
  if (doubleByte) return encodeDoubleByte(text, doubleByte);
  const whole = hasByteOrderMark ? mark + text : text;
  if (encoding === "UTF-16LE") return Buffer.from(whole, "utf16le");
  if (encoding === "UTF-16BE") return Buffer.from(whole, "utf16le").swap16();
  if (encoding === "UTF-8") {
    const lacks = /\p{Cs}/u.exec(whole)?.[0];
    return lacks ? { lacks } : Buffer.from(whole);
  }
  const others = /[\x80-\x9f\u0100-\u{10ffff}]/gu;
  const lacks = whole.match(others)?.find((character) => !windowsCharacters.includes(character));
  if (lacks) return { lacks };
  const latin = whole.replace(others, (character) =>
    String.fromCharCode(0x80 + windowsCharacters.indexOf(character)),
  );
  return Buffer.from(latin, "latin1");
}

/**
 * Western text has its accents between plain letters. Runs of them are Cyrillic, EUC-JP or the like,
 * which is then shown garbled, and which no model can be trusted to type out again.
 */
export function looksGarbled({ text, encoding }: Decoded): boolean {
  return encoding === "Windows-1252" && /\P{ASCII}{4}|[\x80-\x9f]/u.test(text);
}

/** True where typing the file's text out again would not give its bytes. */
export function takesOnlyAscii(file: Decoded): boolean {
  return looksGarbled(file) || Boolean(file.doubleByte?.inexact);
}

function encodingOf(bytes: Buffer): Encoding {
  if (isUtf8(bytes)) return "UTF-8";
  const opening = bytes.length % 2 === 0 ? bytes.readUInt16BE(0) : 0;
  return opening === 0xfffe ? "UTF-16LE" : opening === 0xfeff ? "UTF-16BE" : "Windows-1252";
}

function charactersOf(bytes: Buffer, encoding: Encoding): string {
  switch (encoding) {
    case "UTF-8":
      return bytes.toString();
    case "UTF-16LE":
      return bytes.toString("utf16le");
    case "UTF-16BE":
      return Buffer.from(bytes).swap16().toString("utf16le");
    case "Windows-1252":
      return bytes
        .toString("latin1")
        .replace(/[\x80-\x9f]/g, (byte) => windowsCharacters.charAt(byte.charCodeAt(0) - 0x80));
  }
}
