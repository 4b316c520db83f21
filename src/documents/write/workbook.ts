import { type Cell, type WriteSheet, writeXlsx } from "hucre";
import { sentence } from "../../text/sentence.js";
import { parseTable, shownTable, type Table, typedRows, widthOf } from "./table.js";
import { Unrenderable } from "./unrenderable.js";

/** Excel's own limits. */
const max = { rows: 1_048_575, columns: 16_384, cellCharacters: 32_767, nameCharacters: 31 };
const maxColumnWidth = 60;
const measuredRows = 1000;

export interface SheetSource {
  name: string;
  csv: string;
}

/** A workbook with a sheet for each CSV text. No cell of it is a formula. */
export async function renderWorkbook(sources: SheetSource[]): Promise<Uint8Array> {
  const taken = new Set<string>();
  const sheets = sources.map(({ name, csv }) => {
    try {
      return sheetOf(sheetName(name, taken), parseTable(csv));
    } catch (error) {
      if (!(error instanceof Unrenderable)) throw error;
      throw new Unrenderable(sentence("rendering.inFile", { path: `${name}.csv`, problem: error.reason }));
    }
  });
  return writeXlsx({ sheets });
}

/** A leading `1-` only puts the files in order. */
function sheetName(fileName: string, taken: Set<string>): string {
  const plain = fileName.replace(/^\d\d?[-_](?=\D)/, "").replaceAll(/[[\]:*?/\\]|^'|'$/g, "_") || "_";
  for (let copy = 1; ; copy++) {
    const suffix = copy > 1 || /^history$/i.test(plain) ? ` (${copy})` : "";
    const name = plain.slice(0, max.nameCharacters - suffix.length).toWellFormed() + suffix;
    if (taken.has(name.toLowerCase())) continue;
    taken.add(name.toLowerCase());
    return name;
  }
}

function sheetOf(name: string, table: Table): WriteSheet {
  const { header, rows } = table;
  const hasLongCell = [header, ...rows].some((row) => row.some(({ length }) => length > max.cellCharacters));
  if (rows.length > max.rows || header.length > max.columns || hasLongCell)
    throw new Unrenderable(sentence("rendering.beyondExcel"));

  const shown = shownTable({ header, rows: rows.slice(0, measuredRows) });
  const widths = header.map((title, column) =>
    Math.max(8, widthOf(title) + 2, ...shown.rows.map((row) => widthOf(row[column] ?? ""))),
  );
  const cells = new Map<string, Partial<Cell>>();
  const styles = new Map<string, Partial<Cell>>();
  for (const column of header.keys()) {
    cells.set(`0,${column}`, {
      style: {
        font: { name: "Calibri", size: 11, bold: true },
        fill: { type: "pattern", pattern: "solid", fgColor: { rgb: "E8EDF4" } },
        alignment: { horizontal: shown.numeric[column] ? "right" : "left" },
      },
    });
  }
  const values = typedRows(table).map((row, at) =>
    row.map((cell, column) => {
      const key = `${at + 1},${column}`;
      if (cell.kind !== "text") {
        const style = styles.get(cell.format) ?? {
          style: { numFmt: cell.format, ...(cell.kind === "date" && { alignment: { horizontal: "left" } }) },
        };
        styles.set(cell.format, style);
        cells.set(key, style);
      } else if (cell.value.includes("\n") || widthOf(cell.value) > maxColumnWidth) {
        cells.set(key, { style: { alignment: { wrapText: true } } });
      }
      return cell.value === "" ? null : cell.value;
    }),
  );
  return {
    name,
    columns: widths.map((width) => ({ width: Math.min(width, maxColumnWidth) + 2 })),
    rows: [header, ...values],
    cells,
    freezePane: { rows: 1 },
  };
}
