import {
  BorderStyle,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableLayoutType,
  TableRow,
  WidthType,
} from "docx";
import { widthOf } from "./table.js";
import { colours, textWidth } from "./word-styles.js";

export interface WordCell {
  runs: ParagraphChild[];
  /** To measure the column by. */
  text: string;
  alignment: "left" | "center" | "right";
}

/** A table this short stays on one page. */
const unbrokenRows = 12;

/** The first row is the header, which is repeated on every page. */
export function wordTable(rows: WordCell[][]): Table {
  const wanted = (rows[0] ?? []).map(
    (_, column) => 8 + Math.min(40, Math.max(4, ...rows.map((row) => widthOf(row[column]?.text ?? "")))),
  );
  const total = wanted.reduce((sum, width) => sum + width, 0);
  const columnWidths = wanted.map((width) => Math.floor((width / total) * textWidth));
  const rule = { style: BorderStyle.SINGLE, size: 4, color: colours.rule };
  const cellOf = ({ runs, alignment }: WordCell, row: number, column: number): TableCell => {
    const keepNext = row === 0 || (rows.length <= unbrokenRows && row < rows.length - 1);
    return new TableCell({
      width: { size: columnWidths[column] ?? 0, type: WidthType.DXA },
      ...(row === 0 && { shading: { fill: colours.shade } }),
      children: [new Paragraph({ style: "TableText", alignment, keepNext, children: runs })],
    });
  };
  return new Table({
    width: { size: textWidth, type: WidthType.DXA },
    layout: TableLayoutType.FIXED,
    columnWidths,
    margins: { top: 60, bottom: 60, left: 100, right: 100 },
    borders: {
      top: rule,
      bottom: rule,
      left: rule,
      right: rule,
      insideHorizontal: rule,
      insideVertical: rule,
    },
    rows: rows.map(
      (cells, row) =>
        new TableRow({
          ...(row === 0 && { tableHeader: true }),
          children: cells.map((cell, column) => cellOf(cell, row, column)),
        }),
    ),
  });
}
