import type { Format } from "../intake/brief.js";

/** The program and the noun are told apart by a capital, or by the words around them. */
const namesWord = [
  /\bWord\b(?! (the|it|this|that|count|limit|choice|for)\b)/,
  /\bdocx\b|\bword[ -](file|doc|document|dokument|datei|format|version)\b|\b(in|into|as|to|ms|microsoft) word\b|\p{sc=Han} ?word\b/iu,
];

/** For each format, the names that ask for it, and those that ask for the text that it is rendered from. */
const names: [Format, rendered: RegExp[], plain: RegExp[]][] = [
  ["docx", namesWord, [/\b(markdown|md|plain text|txt)\b|纯文本/i]],
  ["xlsx", [/\b(excel|xlsx?|spreadsheet|workbook)\b|电子表格|工作簿/i], [/\bcsv\b/i]],
];

/**
 * Whether the words name a format that the result is not delivered in. They may only mention it, so
 * this switches nothing: it decides that the brief, which holds the formats, is worth writing again.
 */
export function namesOtherFormat(words: string, formats: Format[]): boolean {
  return names.some(([format, rendered, plain]) =>
    (formats.includes(format) ? plain : rendered).some((name) => name.test(words)),
  );
}
