import { gridText } from "../grid.js";
import { partCloseFigures } from "./close-figures.js";
import { type Cell, type Item, type Line, linesOf, type Rule } from "./lines.js";

/** A line of prose is at least this many times as wide as its font is tall. */
const proseWidth = 11;
const headingLines = 4;

/** A page's items, in the order drawn, as lines of text and tables. Each mark goes with the text nearest to it. */
export function pageText(items: Item[], marks: Item[], rules: Rule[]): string {
  const flows = flowsOf(items);
  for (const mark of marks) {
    const distances = flows.map((flow) =>
      flow.reduce((least, { x, y }) => Math.min(least, Math.hypot(x - mark.x, y - mark.y)), Infinity),
    );
    flows[distances.indexOf(Math.min(...distances))]?.push(mark);
  }
  return flows
    .map((flow) => blocksOf(linesOf(flow, rules)).map(partCloseFigures).map(blockText).join("\n"))
    .join("\n\n");
}

/**
 * Splits a page where the drawing goes back up beside a column of prose, which is read to its end first.
 * Going back up beside short entries, or to add figures, is a table drawn column by column, whose rows belong together.
 */
function flowsOf(items: Item[]): Item[][] {
  const runs: Item[][] = [];
  for (const [at, item] of items.entries()) {
    const last = items[at - 1];
    if (!last || last.y - item.y > 4 * Math.min(last.size, item.size)) runs.push([]);
    runs.at(-1)?.push(item);
  }
  const flows: Item[][] = [runs[0] ?? []];
  for (const run of runs.slice(1)) {
    const [flow, top] = [flows.at(-1) ?? [], (run[0]?.y ?? 0) - (run[0]?.size ?? 0)];
    if (!isFigures(run) && isProse(flow.filter(({ y }) => y > top))) flows.push(run);
    else for (const item of run) flow.push(item);
  }
  return flows;
}

function isFigures(items: Item[]): boolean {
  return items.filter(({ text }) => !/\p{L}{3}/u.test(text) && /\d/.test(text)).length > items.length / 2;
}

function isProse(items: Item[]): boolean {
  const cells = linesOf(items).flatMap(({ cells, size }) =>
    cells.map(({ text, left, right }) => ({ length: text.length, isLong: right - left > proseWidth * size })),
  );
  const long = cells.filter(({ isLong }) => isLong);
  const characters = (some: typeof cells): number => some.reduce((sum, { length }) => sum + length, 0);
  return long.length >= 4 && characters(long) > 0.6 * characters(cells);
}

/** Neighbouring lines of several cells are one table, with any short lines that lie between them. */
function blocksOf(lines: Line[]): Line[][] {
  const blocks: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    const block = blocks.at(-1) ?? [];
    const [first, last] = [block[0], block.at(-1)];
    const isNear = last && line.y - last.y < 5 * Math.max(line.size, last.size);
    if (
      first &&
      first.cells.length > 1 &&
      isNear &&
      continuesTable(block, line, lines.slice(at + 1, at + 4))
    ) {
      block.push(line);
    } else blocks.push([line]);
  }
  return blocks;
}

function continuesTable(table: Line[], line: Line, following: Line[]): boolean {
  const [cell, ...others] = line.cells;
  if (!cell || others.length > 0) return true;
  const above = table.findLast(({ cells }) => cells.length > 1)?.cells ?? [];
  if (above.filter((other) => overlap(cell, other) > 0).length > 1) return false;
  const isPastFirstColumn = cell.left > (above[0]?.right ?? Infinity);
  return isPastFirstColumn || following.some(({ cells }) => cells.length > 1);
}

function blockText(lines: Line[]): string {
  const columns = columnsOf(lines);
  const isList =
    columns.length === 2 && lines.every(({ cells }) => cells.length === 1 || isListLabel(cells[0]));
  if (lines.length === 1 || isList) {
    return lines.map(({ cells }) => cells.map(({ text }) => text).join(isList ? " " : "   ")).join("\n");
  }
  const rows = lines.map(({ cells }) => {
    const row = columns.map(() => "");
    for (const cell of cells) {
      const overlaps = columns.map((column) => overlap(cell, column));
      const spanned = overlaps.filter((width) => width > 0).length > 1;
      const at = spanned ? overlaps.findIndex((width) => width > 0) : overlaps.indexOf(Math.max(...overlaps));
      row[at] = `${row[at]} ${cell.text}`;
    }
    return row;
  });
  return gridText(rows);
}

function isListLabel(cell: Cell | undefined): boolean {
  return /^([^\p{L}\p{N}]|\(?[\da-z]{1,3}[.)])$/iu.test(cell?.text ?? "");
}

type Span = Pick<Cell, "left" | "right">;

function overlap(a: Span, b: Span): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

/** The fullest lines go first, so that a heading over several columns cannot join them into one. */
function columnsOf(lines: Line[]): Span[] {
  const columns: Span[] = [];
  for (const { cells } of lines.toSorted((a, b) => b.cells.length - a.cells.length)) {
    const taken = new Map<Span, Cell>();
    for (const cell of cells) {
      const [column, ...others] = columns.filter((each) => overlap(cell, each) > 0);
      const neighbour = column && taken.get(column);
      if (others.length > 0) continue;
      if (column && !neighbour) {
        column.left = Math.min(column.left, cell.left);
        column.right = Math.max(column.right, cell.right);
        taken.set(column, cell);
        continue;
      }
      // Two cells of one line are never in one column, so the column that holds both is split.
      if (column && neighbour) column.right = neighbour.right;
      const added = { left: cell.left, right: cell.right };
      columns.push(added);
      taken.set(added, cell);
    }
  }
  return joinStaggered(
    columns.sort((a, b) => a.left - b.left),
    lines,
  );
}

/**
 * Text set to the left and figures set to the right need not overlap, though they are in one column.
 * They are if no line has both and no border parts them, and one is the other's heading or both are fenced in.
 */
function joinStaggered(columns: Span[], lines: Line[]): Span[] {
  // A long figure can reach from the other figures back to their heading, so a cell in both counts for neither.
  const entriesIn = (column: Span, other: Span): { cell: Cell; at: number }[] =>
    lines.flatMap(({ cells }, at) =>
      cells
        .filter((cell) => overlap(cell, column) > 0 && overlap(cell, other) <= 0)
        .map((cell) => ({ cell, at })),
    );
  const belongTogether = (first: Span, second: Span): boolean => {
    const [left, right] = [entriesIn(first, second), entriesIn(second, first)];
    if (left.some(({ at }) => right.some((entry) => entry.at === at))) return false;
    if (right.some(({ cell }) => (cell.border ?? -Infinity) > first.right - 1)) return false;
    const heads = (upper: typeof left, lower: typeof left): boolean =>
      upper.every(({ at }) => at < Math.min(headingLines, lower[0]?.at ?? 0));
    const isNear = second.left - first.right < 4 * (lines[0]?.size ?? 0);
    const isFenced = right.some(
      ({ cell, at }) => cell.border !== undefined && cell.border !== lines[at]?.cells[0]?.border,
    );
    return isFenced || (isNear && (heads(left, right) || (first !== joined[0] && heads(right, left))));
  };
  const joined: Span[] = [];
  for (const column of columns) {
    const last = joined.at(-1);
    if (last && belongTogether(last, column)) last.right = Math.max(last.right, column.right);
    else joined.push({ ...column });
  }
  return joined;
}
