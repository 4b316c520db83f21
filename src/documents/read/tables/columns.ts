import { dateOfSerial, readDate, readNumber, type Readings } from "./spellings.js";

export interface Example {
  row: number;
  value: string;
}

/** What a column's cells show about which of two conventions they follow. */
export class Evidence {
  /** Whether every cell so far can be read by the first convention, and by the second. */
  readonly fits: [boolean, boolean] = [true, true];
  /** Whether reading by each would change a cell. */
  readonly changes: [boolean, boolean] = [false, false];
  /** The first cell that the two read differently. */
  doubt: Example | null = null;
  read = 0;
  unread = 0;

  add(value: string, readings: Readings, row: number): void {
    const [first, second] = readings;
    if (first === null && second === null) {
      this.unread++;
      return;
    }
    this.read++;
    for (const at of [0, 1] as const) {
      if (readings[at] === null) this.fits[at] = false;
      else if (readings[at] !== value) this.changes[at] = true;
    }
    if (first !== null && second !== null && first !== second) this.doubt ??= { row, value };
  }

  /** A stray cell, such as "12 (est.)", does not stop the rest of its column from being read. */
  get applies(): boolean {
    return this.read > 4 * this.unread;
  }

  /** The convention, if the cells allow only one. */
  get proven(): 0 | 1 | null {
    if (!this.applies || this.fits[0] === this.fits[1]) return null;
    return this.fits[0] ? 0 : 1;
  }
}

/** After this many cells that are not of a kind, and few that are, a column is not tested for it further. */
const patience = 200;

/** Learns from a column's text cells whether they are numbers or dates, and how those are spelled. */
export class Column {
  readonly numbers = new Evidence();
  readonly dates = new Evidence();
  readonly units = new Set<string>();
  isEmpty = true;
  /** The first cell, for as long as every cell could be a spreadsheet's count of days, from 1982 to 2064. */
  serial: Example | null | undefined;

  /** For any cell that holds something, be it text or not. */
  see(value: string, row: number): void {
    this.isEmpty = false;
    if (this.serial === null) return;
    this.serial = /^[345]\d{4}(\.\d+)?$/.test(value) ? (this.serial ?? { row, value }) : null;
  }

  add(value: string, row: number): void {
    // Words such as "n/a" say nothing about spelling.
    if (!/[\d０-９]/.test(value)) return;
    if (this.numbers.unread < patience || this.numbers.applies) {
      const { readings, unit } = readNumber(value);
      this.numbers.add(value, readings, row);
      if (unit && readings.some((reading) => reading !== null)) this.units.add(unit);
    }
    if (this.dates.unread < patience || this.dates.applies) this.dates.add(value, readDate(value), row);
  }
}

export type Spelling =
  | { outcome: "unchanged" }
  /** `assumed` is a cell that could have been read otherwise. */
  | {
      outcome: "converted";
      kind: "numbers" | "dates";
      convert(value: string): string;
      assumed: Example | null;
    }
  | { outcome: "ambiguous"; kind: "numbers" | "dates"; example: Example }
  | { outcome: "mixed" };

const dateHeading = /(?:^|[^a-z])date$|^date(?:$|[^a-z])|datum$|^fecha|^дата|(?:日期|日付|날짜|일자)$/i;

/** A date that has lost its format is saved as a count of days. Only its heading tells it from an amount. */
export function serialDates(heading: string, { serial }: Column): Spelling | null {
  if (!serial || !dateHeading.test(heading)) return null;
  return { outcome: "converted", kind: "dates", convert: dateOfSerial, assumed: serial };
}

/**
 * How to read a column. Where its own cells allow both conventions, the table's other columns decide.
 * `pointIsUsual` is false for a file with semicolons, which is how countries with a decimal comma save CSV.
 */
export function spellingOf(column: Column, all: Column[], pointIsUsual: boolean): Spelling {
  const kind = column.dates.applies ? "dates" : "numbers";
  const evidence = column[kind];
  if (!evidence.applies) return { outcome: "unchanged" };
  if (!evidence.fits.includes(true) || column.units.size > 1) return { outcome: "mixed" };
  const elsewhere = new Set(all.flatMap((other) => other[kind].proven ?? []));
  const proven = evidence.proven ?? (elsewhere.size === 1 ? [...elsewhere][0] : undefined);
  const assumed = proven === undefined ? evidence.doubt : null;
  if (assumed && (kind === "dates" || !pointIsUsual)) return { outcome: "ambiguous", kind, example: assumed };
  const convention = proven ?? 0;
  if (!evidence.changes[convention]) return { outcome: "unchanged" };
  const convert = (value: string): string =>
    (kind === "dates" ? readDate(value) : readNumber(value).readings)[convention] ?? value;
  return { outcome: "converted", kind, convert, assumed };
}
