import { clip } from "../../core/kernel/decision.js";
import { cutMiddle } from "../../workspace/cut.js";

const sampleRows = 5;
const maxRowCharacters = 400;
const maxColumns = 60;
const maxListedValues = 8;
/** Profiling runs on the event loop, so a longer table is profiled by its opening. */
const maxCharacters = 500_000;

/** A table's size, what each column holds, and its first rows. Null if the text is no table. */
export async function tableProfile(text: string): Promise<string | null> {
  const { default: papa } = await import("papaparse");
  const isCut = text.length > maxCharacters;
  const opening = isCut ? text.slice(0, text.lastIndexOf("\n", maxCharacters) + 1) : text;
  const { data, meta } = papa.parse<string[]>(opening, { skipEmptyLines: "greedy" });
  const [header, ...rows] = data;
  if (!header || rows.length === 0) return null;
  const uneven = rows.filter((row) => row.length !== header.length).length;
  const columns = header.slice(0, maxColumns).map((name, i) => {
    const cells = rows.map((row) => row[i]?.trim() ?? "");
    return `- ${clip(name, 80)}: ${describe(cells)}`;
  });
  return [
    isCut
      ? `[Not the whole table, which has ${lineCount(text)} lines of ${header.length} columns. What follows describes only its first ${rows.length} rows. Compute on the file.]`
      : `[Not the whole table, which has ${rows.length} rows of ${header.length} columns below its first row. Compute on the file, or read on.]`,
    ...(uneven > 0 ? [`[Rows with another number of cells: ${uneven}]`] : []),
    ...columns,
    ...(header.length > maxColumns ? [`[and ${header.length - maxColumns} more columns]`] : []),
    "[Its first rows:]",
    ...data
      .slice(0, sampleRows + 1)
      .map((row) => cutMiddle(papa.unparse([row], { delimiter: meta.delimiter }), maxRowCharacters)),
  ].join("\n");
}

function lineCount(text: string): number {
  let count = text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

const isNumber = (cell: string): boolean => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(cell);
const isDate = (cell: string): boolean => /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d\S*)?)?$/.test(cell);
const quoted = (cells: string[]): string => cells.map((cell) => JSON.stringify(clip(cell, 40))).join(", ");

/** The cells that do not fit a column's type are named, since they are what makes a sum wrong. */
function describe(cells: string[]): string {
  const filled = cells.filter((cell) => cell !== "");
  const empty = filled.length < cells.length ? `; ${cells.length - filled.length} empty` : "";
  const range = (type: string, sorted: string[], fits: (cell: string) => boolean): string => {
    const others = filled.filter((cell) => !fits(cell));
    const odd =
      others.length > 0 ? `; ${others.length} not, such as ${quoted([...new Set(others)].slice(0, 3))}` : "";
    return `${type} from ${sorted[0]} to ${sorted.at(-1)}${odd}${empty}`;
  };
  const [numbers, dates] = [filled.filter(isNumber), filled.filter(isDate)];
  if (numbers.length > filled.length / 2)
    return range(
      "numbers",
      numbers.sort((a, b) => Number(a) - Number(b)),
      isNumber,
    );
  if (dates.length > filled.length / 2) return range("dates", dates.sort(), isDate);
  const values = [...new Set(filled)];
  const listed = values.length > 0 && values.length <= maxListedValues ? ` (${quoted(values)})` : "";
  return `text, ${values.length} distinct${listed}${empty}`;
}
