import { sentence, type Text } from "../../../text/sentence.js";
import type { Table } from "../contents.js";
import { Column, serialDates, type Spelling, spellingOf } from "./columns.js";

/** A workbook's number or date is already in its plain form, and is not read again as text is. */
export type Cell = string | { plain: string };

export interface Sheet {
  name: string;
  /** Visits each row with its number, from 1. It is called twice, so that no reader has to keep every row. */
  eachRow(visit: (cells: Cell[], row: number) => void): void;
  /** Rows with a cell that is merged across columns. In a header, such a cell names a group of columns. */
  groupRows: Set<number>;
  pointIsUsual: boolean;
}

export interface Tidied {
  table: Table;
  notices: Text[];
  /** Whether it holds exactly the cells that it was given. */
  isUnchanged: boolean;
  /** The first row with a cell past the header's last. */
  overflowingRow: number | null;
}

interface Row {
  row: number;
  cells: string[];
}

/** The header is looked for among this many rows, and totals and remarks among as many at the end. */
const edgeRows = 30;
const totalLabel =
  /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale?|итого|всего|[合总總小]\s*[计計]|합계|총계|소계)\s*[:：]?$/i;

/** Such as "$", "kg" or "(万元)". */
const unitLabel = /^(?:[[(（].{1,12}[\])）]|[\p{Sc}%°]\p{L}?|[\p{L}²³/]{1,4})$/u;

export const textOf = (cell: Cell): string => (typeof cell === "string" ? cell.trim() : cell.plain);
const filled = ({ cells }: Row): string[] => cells.filter(Boolean);
const isTotal = (cells: string[]): boolean => totalLabel.test(cells.find(Boolean) ?? "");
const quoted = (rows: Row[]): string =>
  rows.map((row) => `row ${row.row}: ${filled(row).join(" | ")}`).join("; ");

/** A sheet as people lay it out, made into one that a script can read. Nothing that is left out goes unsaid. */
export function tidy(sheet: Sheet): Tidied | null {
  const { head, tail, columns, isPadded } = survey(sheet);
  if (head.length === 0) return null;
  const { above, header } = headerOf(head, sheet.groupRows);
  const below = rowsBelow(tail, header);
  const kept = columns.flatMap((column, at) => (header.cells[at] || !column.isEmpty ? [at] : []));
  const serials = columns.map((column, at) => serialDates(header.cells[at] ?? "", column));
  const spellings = columns.map(
    (column, at) => serials[at] ?? spellingOf(column, columns, sheet.pointIsUsual),
  );

  const lines = [csvLine(kept.map((at) => header.cells[at] ?? ""))];
  const totals: number[] = [];
  const width = header.cells.findLastIndex(Boolean) + 1;
  let overflowingRow: number | null = null;
  sheet.eachRow((cells, row) => {
    if (row <= header.row || row >= (below[0]?.row ?? Infinity)) return;
    const texts = cells.map(textOf);
    if (!texts.some(Boolean)) return;
    if (isTotal(texts)) totals.push(lines.length + 1);
    if (cells.length > header.cells.length && texts.findLastIndex(Boolean) >= width) overflowingRow ??= row;
    const converted = kept.map((at) => {
      const [spelling, text] = [spellings[at], texts[at] ?? ""];
      return spelling?.outcome === "converted" && (typeof cells[at] === "string" || serials[at])
        ? spelling.convert(text)
        : text;
    });
    lines.push(csvLine(converted));
  });

  const remarks = kept.map((at) =>
    remarksOn(header.cells[at] || `#${at + 1}`, sheet.name, spellings[at], columns[at]),
  );
  const about = [
    `${lines.length - 1} rows of ${kept.length} columns below the header.`,
    above.length > 0 && `Left out, above the data: ${quoted(above)}.`,
    below.length > 0 && `Left out, below the data: ${quoted(below)}.`,
    totals.length > 0 &&
      `Records that look like totals of others: ${totals.slice(0, 20).join(", ")} (the header is 1).`,
    ...remarks.map(({ about }) => about),
  ];
  const isConverted = spellings.some(({ outcome }) => outcome === "converted");
  return {
    table: { name: sheet.name, csv: `${lines.join("\n")}\n`, about: about.filter(Boolean).join(" ") },
    notices: remarks.flatMap(({ notice }) => notice ?? []),
    isUnchanged:
      !isPadded && !isConverted && above.length + below.length === 0 && kept.length === columns.length,
    overflowingRow,
  };
}

/** One pass, for the first and last rows that hold anything and for what each column holds. */
function survey(sheet: Sheet): { head: Row[]; tail: Row[]; columns: Column[]; isPadded: boolean } {
  const head: (Row & { given: Cell[] })[] = [];
  const tail: Row[] = [];
  const columns: Column[] = [];
  let [isPadded, lastRow] = [false, 0];
  const learn = (given: Cell[], row: number): void =>
    given.forEach((cell, at) => {
      const [column, text] = [columns[at], textOf(cell)];
      if (!column || text === "") return;
      column.see(text, row);
      if (typeof cell === "string") column.add(text, row);
    });
  sheet.eachRow((given, row) => {
    const cells = given.map(textOf);
    isPadded ||= cells.some((text, at) => text !== given[at]) || (given.length > 1 && !cells.some(Boolean));
    if (!cells.some(Boolean)) return;
    isPadded ||= row !== lastRow + 1;
    lastRow = row;
    while (columns.length < cells.length) columns.push(new Column());
    if (head.length < edgeRows) head.push({ row, cells, given });
    else learn(given, row);
    if (tail.push({ row, cells }) > edgeRows) tail.shift();
  });
  if (head.length > 0) {
    const { header } = headerOf(head, sheet.groupRows);
    const end = rowsBelow(tail, header)[0]?.row ?? Infinity;
    for (const { given, row } of head) if (row > header.row && row < end) learn(given, row);
  }
  return { head, tail, columns, isPadded };
}

/** The header is the first row that fills most of the table's width. Its `row` is its last, if it has several. */
function headerOf(head: Row[], groupRows: Set<number>): { above: Row[]; header: Row } {
  const width = Math.max(...head.map((row) => filled(row).length));
  const isWide = (row: Row): boolean => filled(row).length > width / 2;
  // A line such as "Period: | March" can be wide too, but a gap or a wider row of words follows it.
  const isCaption = (row: Row, next: Row | undefined): boolean =>
    next !== undefined &&
    filled(row).length < width &&
    filled(next).length === width &&
    !groupRows.has(row.row) &&
    !filled(next).some((cell) => /^[-\d]/.test(cell)) &&
    (next.row > row.row + 1 || /[:：]$/.test(filled(row)[0] ?? ""));
  const found = head.findIndex((row, at) => isWide(row) && !isCaption(row, head[at + 1]));
  const start = head[found]?.cells.some((cell) => /\p{L}/u.test(cell)) ? found : 0;
  let header = head[start] ?? { row: 0, cells: [] };
  for (const next of head.slice(start + 1, start + 3)) {
    const isData = filled(next).some((cell) => /^-?[\d.:-]+$/.test(cell) && !/^(19|20)\d\d$/.test(cell));
    if (!groupRows.has(header.row) || next.row !== header.row + 1 || isData) break;
    const upper = header.cells;
    const joined = (at: number): string => {
      const [group = "", name = ""] = [upper[at], next.cells[at]];
      return group.endsWith(name) ? group : `${group} ${name}`.trim();
    };
    header = {
      row: next.row,
      cells: Array.from({ length: Math.max(upper.length, next.cells.length) }, (_, at) => joined(at)),
    };
  }
  const above = head.slice(0, start);
  const next = head.find(({ row }) => row === header.row + 1);
  // Units stand under columns of figures, so the row under them has digits in those columns.
  const figures = head.find(({ row }) => row > header.row + 1)?.cells ?? [];
  const isUnits = next?.cells.every(
    (cell, at) => /^-?$/.test(cell) || (unitLabel.test(cell) && /\d/.test(figures[at] ?? "")),
  );
  if (next && isUnits) {
    const units = next.cells.map((cell, at) => (/^-?$/.test(cell) ? cell : `${header.cells[at]} in ${cell}`));
    return { above: [...above, { row: next.row, cells: units }], header: { ...header, row: next.row } };
  }
  return { above, header };
}

/** A closing total would be counted twice, and a remark after a gap or a total is no record. */
function rowsBelow(tail: Row[], header: Row): Row[] {
  const rows = tail.filter(({ row }) => row > header.row);
  if (filled(header).length < 2) return [];
  let start = rows.findLastIndex((row) => filled(row).length > 1 && !isTotal(row.cells)) + 1;
  const beginsEnding = (at: number): boolean =>
    isTotal(rows[at]?.cells ?? []) || (rows[at]?.row ?? 0) > (rows[at - 1]?.row ?? Infinity) + 1;
  while (start < rows.length && !beginsEnding(start)) start++;
  return start === 0 ? [] : rows.slice(start);
}

function remarksOn(
  name: string,
  table: string,
  spelling: Spelling | undefined,
  column: Column | undefined,
): { about?: string; notice?: Text } {
  const where = { table, column: name };
  switch (spelling?.outcome) {
    case "converted": {
      const [unit] = column?.units ?? [];
      const form = unit === "%" ? "fractions (5% is 0.05)" : `plain numbers${unit ? `, in ${unit}` : ""}`;
      const about = `"${name}" was rewritten as ${spelling.kind === "dates" ? "ISO dates" : form}.`;
      const { assumed } = spelling;
      if (!assumed) return { about };
      return {
        about,
        notice: sentence(spelling.kind === "dates" ? "files.assumedDate" : "files.assumedNumber", {
          ...where,
          ...assumed,
          read: spelling.convert(assumed.value),
        }),
      };
    }
    case "ambiguous": {
      const key = spelling.kind === "dates" ? "files.ambiguousDate" : "files.ambiguousNumber";
      return { notice: sentence(key, { ...where, ...spelling.example }) };
    }
    case "mixed":
      return { notice: sentence("files.mixedSpellings", where) };
    default:
      return {};
  }
}

function csvLine(cells: string[]): string {
  return cells
    .map((cell) =>
      /[",\r\n]/.test(cell) ? `"${cell.replaceAll(/\r\n?/g, "\n").replaceAll('"', '""')}"` : cell,
    )
    .join(",");
}
