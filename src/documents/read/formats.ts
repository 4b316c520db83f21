import { extname } from "node:path";
import { sentence } from "../../text/sentence.js";
import { type Unread, unread } from "../limits.js";

/** `other` is read as text if it is text, since source code goes by too many names to list. */
export type Format = keyof typeof mediaTypes;

const office = "application/vnd.openxmlformats-officedocument";

export const mediaTypes = {
  PDF: "application/pdf",
  Word: `${office}.wordprocessingml.document`,
  Excel: `${office}.spreadsheetml.sheet`,
  PowerPoint: `${office}.presentationml.presentation`,
  CSV: "text/csv",
  text: "text/plain",
  other: "text/plain",
};

const extensions: [Format, RegExp][] = [
  ["PDF", /^pdf$/],
  ["Word", /^do[ct][xm]$/],
  ["Excel", /^xls[xm]?$/],
  ["PowerPoint", /^pp[ts][xm]$/],
  ["CSV", /^[ct]sv$/],
  ["text", /^(txt|md|json|log)$/],
];

/** What a file claims to be, by its name and then by its media type. */
export function formatOf(name: string, mediaType = ""): Format | Unread {
  const extension = extname(name).slice(1).toLowerCase();
  if (/^(xlsb|ods|numbers)$/.test(extension)) return unread(sentence("files.saveAsWorkbook", { extension }));
  if (/^(doc|rtf|odt|pages|ppt|odp)$/.test(extension))
    return unread(sentence("files.saveAsPdf", { extension }));
  const claimed =
    extensions.find(([, pattern]) => pattern.test(extension)) ??
    extensions.find(([format]) => mediaTypes[format] === mediaType);
  if (claimed) return claimed[0];
  if (mediaType.startsWith("text/")) return "text";
  // TypeScript shares its extension with a video format, and is often labelled as one.
  return /^(audio|video)\/(?!mp2t)/.test(mediaType) ? unread(sentence("files.unknownType")) : "other";
}

/** Excel's "Text" and "Unicode Text" are tables with tabs, under the extension `.txt`. */
export function isTable(format: Format, text: string): boolean {
  return format === "CSV" || (format === "text" && /^(\S[^\t\n]*\t[^\n]*\n){2}/.test(text.slice(0, 10_000)));
}
