import { type CellValue, read, type Sheet } from "hucre";
import { sentence, type Text } from "../../../text/sentence.js";
import { type Contents, Refused, type Table } from "../contents.js";
import { Gaps } from "../gaps.js";
import { checkArchive, isCompoundFile } from "../office/package.js";
import { numberText } from "./spellings.js";
import { type Cell, tidy } from "./table.js";
import { prepareXls } from "./xls.js";

/** How much of each sheet's table the workbook's text repeats. */
const shownCharacters = 4000;
const maxListed = 20;

/** Each sheet as a table, and a text that lists the sheets and shows how each begins. */
export async function readWorkbook(saved: Buffer): Promise<Contents> {
  if (!isCompoundFile(saved)) checkArchive(saved);
  const { bytes, hidden } = isCompoundFile(saved) ? prepareXls(saved) : { bytes: saved, hidden: [] };
  const { sheets, dateSystem } = await read(bytes);
  const gaps = new Gaps();
  const [tables, notices, names, sections]: [Table[], Text[], string[], string[]] = [[], [], [], []];
  for (const [index, sheet] of sheets.entries()) {
    const isHidden = sheet.hidden || sheet.veryHidden || hidden[index];
    const unsaved = [...(sheet.cells ?? [])].filter(
      ([, cell]) => cell.formula !== undefined && cell.value === null,
    );
    if (unsaved[0]) {
      const cell = addressOfKey(unsaved[0][0]);
      notices.push(sentence("files.formulasUnsaved", { table: sheet.name, cells: unsaved.length, cell }));
    }
    for (const [key] of unsaved) setCell(sheet, key.split(",").map(Number), "#NOT_CALCULATED");
    const { groupRows, merged } = fillMerges(sheet);
    const tidied = tidy({
      name: sheet.name,
      groupRows,
      pointIsUsual: true,
      eachRow: (visit) =>
        sheet.rows.forEach((row, at) =>
          visit(
            Array.from(row, (value) => cellOf(value, dateSystem)),
            at + 1,
          ),
        ),
    });
    const about = [
      isHidden && "The sheet is hidden.",
      tidied?.table.about ?? "No cells.",
      merged,
      hiddenCells(sheet),
    ]
      .filter(Boolean)
      .join(" ");
    if (tidied) tables.push({ ...tidied.table, about });
    notices.push(...(tidied?.notices ?? []));
    names.push(`"${sheet.name}"${isHidden ? " (hidden)" : ""}`);
    const section = [
      `[Sheet ${names.at(-1)}]`,
      about,
      opening(tidied?.table.csv ?? ""),
      ...besideCells(sheet, gaps),
    ];
    sections.push(section.filter(Boolean).join("\n"));
  }
  if (tables.length === 0) throw new Refused(sentence("files.empty"));
  const text = [`Sheets: ${names.join(", ")}`, ...sections].join("\n\n");
  return { text, tables, notices: [...notices, ...gaps.notices()] };
}

function cellOf(value: CellValue | undefined, dateSystem = "1900"): Cell {
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return { plain: value ? "TRUE" : "FALSE" };
  if (typeof value === "number") return { plain: numberText(value) };
  if (Number.isNaN(value.getTime())) return "#NUM!";
  const seconds = Math.round(value.getTime() / 1000);
  const [date = "", time = ""] = new Date(seconds * 1000).toISOString().split(/[T.]/);
  if (value.getUTCFullYear() > Number(dateSystem))
    return { plain: time === "00:00:00" ? date : `${date} ${time}` };
  // A time of day or a duration is saved as a date in the calendar's first year. Excel's 1900 has a 29 February.
  const firstDay = dateSystem === "1904" ? "1904-01-01" : date < "1900-03" ? "1899-12-31" : "1899-12-30";
  const hours = Math.floor((seconds - Date.parse(firstDay) / 1000) / 3600);
  return { plain: `${String(hours).padStart(2, "0")}${time.slice(2)}` };
}

function setCell({ rows }: Sheet, [row = 0, column = 0]: number[], value: CellValue): void {
  (rows[row] ??= [])[column] = value;
}

/** A merged label is repeated in each of its cells. A merged number is not, or sums would count it again. */
function fillMerges(sheet: Sheet): { groupRows: Set<number>; merged: string } {
  const groupRows = new Set<number>();
  const numbers: string[] = [];
  const filledInRow = sheet.rows.map((row) => row.filter((value) => value !== null && value !== "").length);
  for (const { startRow, endRow, startCol, endCol } of sheet.merges ?? []) {
    const value = sheet.rows[startRow]?.[startCol] ?? null;
    const isTitle = endCol > startCol && filledInRow[startRow] === 1;
    if (value === null || isTitle) continue;
    if (endCol > startCol) groupRows.add(startRow + 1);
    if (typeof value === "number") {
      numbers.push(`${addressOf(startRow, startCol)}:${addressOf(endRow, endCol)}`);
      continue;
    }
    for (let row = startRow; row <= Math.min(endRow, sheet.rows.length - 1); row++) {
      for (let column = startCol; column <= endCol; column++) setCell(sheet, [row, column], value);
    }
  }
  return { groupRows, merged: listed("Merged numbers, given in their first cell only", numbers) };
}

function hiddenCells({ rowDefs, columns = [] }: Sheet): string {
  const rows = [...(rowDefs ?? [])].flatMap(([at, { hidden }]) => (hidden ? [`row ${at + 1}`] : []));
  const letters = columns.flatMap((column, at) => (column?.hidden ? [`column ${letterOf(at)}`] : []));
  return listed("Hidden or filtered out in the sheet, but included", [...letters, ...rows]);
}

function listed(label: string, items: string[]): string {
  const more = items.length > maxListed ? ` and ${items.length - maxListed} more` : "";
  return items.length > 0 ? `${label}: ${items.slice(0, maxListed).join(", ")}${more}.` : "";
}

function opening(csv: string): string {
  if (csv.length <= shownCharacters) return csv.trimEnd();
  const end = csv.lastIndexOf("\n", shownCharacters);
  return `${csv.slice(0, Math.max(end, 0))}\n[The rest is in this sheet's table.]`;
}

function besideCells(sheet: Sheet, gaps: Gaps): string[] {
  const at = ({ from }: { from: { row: number; col: number } }): string => addressOf(from.row, from.col);
  return [
    ...[...(sheet.cells ?? [])].flatMap(([key, { comment }]) =>
      comment ? `${addressOfKey(key)}: [Comment by ${comment.author || "someone"}: ${comment.text}]` : [],
    ),
    ...(sheet.textBoxes ?? []).map(({ anchor, text }) => `${at(anchor)}: [Text box: ${text}]`),
    ...(sheet.images ?? []).map(({ anchor, altText }) => `${at(anchor)}: ${gaps.mark("pictures", altText)}`),
    ...(sheet.charts ?? []).map(({ title }) => gaps.mark("charts", title)),
  ];
}

function letterOf(column: number): string {
  return (
    (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26))
  );
}

function addressOf(row: number, column: number): string {
  return `${letterOf(column)}${row + 1}`;
}

/** hucre's key for a cell is its row and column, from 0. */
function addressOfKey(key: string): string {
  const [row = 0, column = 0] = key.split(",").map(Number);
  return addressOf(row, column);
}
