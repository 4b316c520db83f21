import { sentence } from "../../text/sentence.js";
import { limits, unread } from "../limits.js";
import { type Contents, Refused } from "./contents.js";
import type { Document } from "./document.js";
import { type Format, mediaTypes } from "./formats.js";

type Reader = (bytes: Buffer, format: Format) => Contents | Promise<Contents>;

const text = async (): Promise<Reader> => (await import("./text.js")).readText;
const readers: Record<Format, () => Promise<Reader>> = {
  PDF: async () => (await import("./pdf/pdf.js")).readPdf,
  Word: async () => (await import("./word/word.js")).readWord,
  Excel: async () => (await import("./tables/workbook.js")).readWorkbook,
  PowerPoint: async () => (await import("./slides.js")).readSlides,
  CSV: text,
  text,
  other: text,
};

/** Reads a file in this thread, with no bound on time or memory. Tiller itself calls `readDocument`. */
export async function parse(format: Format, bytes: Buffer): Promise<Document> {
  const read = await readers[format]();
  try {
    const contents = await read(bytes, format);
    const size = contents.tables.reduce(
      (sum, { csv }) => sum + Buffer.byteLength(csv),
      Buffer.byteLength(contents.text),
    );
    if (size > limits.textBytes)
      return unread(sentence("files.tooMuchText", { limitBytes: limits.textBytes }));
    return { ok: true, mediaType: mediaTypes[format], ...contents };
  } catch (error) {
    return unread(error instanceof Refused ? error.reason : sentence("files.damaged", { format }));
  }
}
