import Papa from "papaparse";
import { sentence } from "../../text/sentence.js";
import { Unrenderable } from "./unrenderable.js";

/** A cell as a spreadsheet holds it. `format` is Excel's, and shows the value as it was written. */
export type Typed =
  | { kind: "text"; value: string }
  | { kind: "number"; value: number; format: string }
  | { kind: "date"; value: Date; format: string };

export interface Table {
  header: string[];
  rows: string[][];
}

const number = /^(-?)([$€£¥]?)((?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+))(?:\.(\d+))?(%?)$/;
const date = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?$/;
/** A leading zero, a plus, or more digits than a spreadsheet keeps: a postcode, a phone number or an id. */
const code = /^(?:0\d+|\+\d{7,}|\d{16,})$/;

function split(csv: string): Papa.ParseResult<string[]> {
  return Papa.parse<string[]>(csv, { skipEmptyLines: true, delimitersToGuess: [",", ";", "\t"] });
}

export function parseTable(csv: string): Table {
  const { data, errors } = split(csv);
  // A file of one column has no delimiter to find.
  const error = errors.find(({ type }) => type !== "Delimiter");
  if (error)
    throw new Unrenderable(sentence("checks.invalidRow", { row: (error.row ?? 0) + 1, said: error.message }));
  const [header, ...rows] = data;
  if (!header) throw new Unrenderable(sentence("checks.empty"));
  const at = rows.findIndex((row) => row.length !== header.length);
  if (at === -1) return { header: header.map((name) => name.trim()), rows };
  const values = rows[at]?.length ?? 0;
  throw new Unrenderable(sentence("checks.unevenRow", { row: at + 2, values, columns: header.length }));
}

/** Only spellings that have one reading are converted. A column with a code in it stays text throughout. */
export function typedRows({ header, rows }: Table): Typed[][] {
  const holdsCodes = header.map((_, column) => rows.some((row) => code.test(row[column]?.trim() ?? "")));
  return rows.map((row) =>
    row.map((cell, column) => (!holdsCodes[column] && typed(cell.trim())) || { kind: "text", value: cell }),
  );
}

function typed(cell: string): Typed | null {
  const [isNumber, sign, currency, whole = "", fraction = "", percent] = number.exec(cell) ?? [];
  if (isNumber) {
    const value = Number(`${sign}${whole.replaceAll(",", "")}.${fraction}0${percent ? "e-2" : ""}`);
    // A whole number may be a year or an id, so it gets separators only if it was written with them.
    const digits = fraction || currency || whole.includes(",") ? "#,##0" : "0";
    const decimals = fraction && `.${"0".repeat(Math.min(fraction.length, 10))}`;
    const format = `${currency && `"${currency}"`}${digits}${decimals}${percent}`;
    return Number.isFinite(value) ? { kind: "number", value, format } : null;
  }
  const [, day = "", time, seconds] = date.exec(cell) ?? [];
  const value = new Date(`${day}T${time ?? "00:00"}${seconds ?? ""}Z`);
  // 30 February rolls over, and Excel's calendar is wrong before March 1900.
  if (Number.isNaN(value.getTime()) || !value.toISOString().startsWith(day) || day < "1900-03") return null;
  return { kind: "date", value, format: `yyyy-mm-dd${time ? " hh:mm" : ""}${seconds ? ":ss" : ""}` };
}

/** The table as a reader sees it, with thousands separators in amounts. */
export function shownTable(table: Table): Table & { numeric: boolean[] } {
  const cells = typedRows(table);
  const numeric = table.header.map((_, column) => {
    const filled = cells.flatMap((row) => (row[column]?.value === "" ? [] : (row[column] ?? [])));
    return filled.filter(({ kind }) => kind === "number").length > filled.length / 2;
  });
  const rows = table.rows.map((row, at) =>
    row.map((text, column) =>
      cells[at]?.[column]?.kind === "number"
        ? text.replace(/^(\D*)(\d{4,})(?=\.)/, (_, before: string, whole: string) => before + grouped(whole))
        : text,
    ),
  );
  return { header: table.header, rows, numeric };
}

function grouped(digits: string): string {
  return BigInt(digits).toLocaleString("en-US");
}

const startsFormula = /^\s*[=+\-@]/;
const harmless = /^\s*[+-]?[$€£¥]?[\d.,]*(?:e[+-]?\d+)?%?\s*$/i;

/**
 * A CSV file as it may be opened in a spreadsheet: an apostrophe keeps text from being run as a
 * formula, and a byte order mark tells Excel that it is UTF-8.
 */
export function safeCsv(csv: string): string {
  const { data, meta } = split(csv);
  const isFormula = (cell: string): boolean => startsFormula.test(cell) && !harmless.test(cell);
  const defused = (): string[][] =>
    data.map((row) => row.map((cell) => (isFormula(cell) ? `'${cell}` : cell)));
  const text = data.some((row) => row.some(isFormula))
    ? Papa.unparse(defused(), { delimiter: meta.delimiter, newline: meta.linebreak }) + meta.linebreak
    : csv;
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}

const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uff60]/gu;

/** In Latin letters. A Chinese character takes the room of two. */
export function widthOf(text: string): number {
  return text.length + (text.match(wide)?.length ?? 0);
}
