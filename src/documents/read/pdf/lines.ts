/** A piece of text on a page, turned so that it runs to the right. `y` is its baseline, and grows downwards. */
export interface Item {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** A form's value, a comment or a picture's place, whose width says nothing about its characters. */
  isMark?: boolean;
}

/** An upright line, such as the border between two cells. */
export interface Rule {
  x: number;
  top: number;
  bottom: number;
}

/** Words that stand together. A wide gap or a border starts another cell. */
export interface Cell {
  text: string;
  left: number;
  right: number;
  /** Where the nearest border to its left is. */
  border: number | undefined;
}

export interface Line {
  cells: Cell[];
  y: number;
  size: number;
}

/** In units of the font's size. */
const gaps = { word: 0.15, cell: 0.9, betweenFigures: 0.45 };

/** Items by their place on the page, whatever the order in which they were drawn. */
export function linesOf(items: Item[], rules: Rule[] = []): Line[] {
  const rows: { y: number; size: number; items: Item[] }[] = [];
  for (const item of items.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (
      !row ||
      item.y - row.y > 0.5 * Math.min(Math.max(item.size, row.size), 1.5 * Math.min(item.size, row.size))
    ) {
      rows.push({ y: item.y, size: item.size, items: [item] });
      continue;
    }
    row.items.push(item);
    // A raised mark comes first, but the line's baseline is that of its larger text.
    if (item.size > row.size) Object.assign(row, { y: item.y, size: item.size });
  }
  return rows.map(({ y, size, items: inRow }) => {
    const crossing = rules.filter(({ top, bottom }) => top < y - 0.5 * size && bottom > y - 0.1 * size);
    const borders = crossing.map(({ x }) => x).sort((a, b) => a - b);
    const pieces = withoutOverprint(inRow).flatMap((item) => splitAtBorders(item, borders));
    return { y, size, cells: cellsOf(pieces, borders) };
  });
}

/** PDF.js joins the cells of a tight table into one item, with a space where the border is. */
function splitAtBorders(item: Item, borders: number[]): Item[] {
  const { text, x, width, size } = item;
  for (const border of item.isMark
    ? []
    : borders.filter((each) => each > x + size / 3 && each < x + width - size / 3)) {
    const estimate = Math.floor(((border - x) / width) * text.length);
    const space = [0, 1, -1, 2, -2].map((shift) => estimate + shift).find((at) => at > 0 && text[at] === " ");
    if (space === undefined) continue;
    const rest = { ...item, text: text.slice(space + 1), x: border + 1, width: x + width - border - 1 };
    return [{ ...item, text: text.slice(0, space), width: border - x - 1 }, ...splitAtBorders(rest, borders)];
  }
  return [item];
}

/** Some programs make bold text by drawing it several times, each a hair's breadth further on. */
function withoutOverprint(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted((a, b) => a.x - b.x)) {
    const rest = kept.slice(-4).reduce<Item | null>((left, earlier) => left && beyond(earlier, left), item);
    if (rest) kept.push(rest);
  }
  return kept;
}

/** What is left of `item` without the characters that `earlier` already has at the same place. */
function beyond(earlier: Item, item: Item): Item | null {
  const end = earlier.x + earlier.width;
  const narrowest = Math.min(item.width / item.text.length, earlier.width / earlier.text.length);
  const isOver = end - item.x > 0.6 * narrowest && item.x + item.width - earlier.x > 0.6 * narrowest;
  if (!isOver || item.isMark || Math.abs(item.y - earlier.y) > 0.2 * item.size) return item;
  // Only an item's whole width is known, so where in `earlier` the other starts is an estimate.
  const estimate = Math.round(((item.x - earlier.x) / earlier.width) * earlier.text.length);
  for (const start of [0, -1, 1, -2, 2, -3, 3].map((shift) => estimate + shift)) {
    const shared = start < 0 ? "" : earlier.text.slice(start);
    if (shared.startsWith(item.text)) return null;
    if (shared && item.text.startsWith(shared)) {
      return { ...item, text: item.text.slice(shared.length), x: end, width: item.x + item.width - end };
    }
  }
  return item;
}

function cellsOf(items: Item[], borders: number[]): Cell[] {
  const cells: (Omit<Cell, "text"> & { parts: string[] })[] = [];
  for (const [at, item] of items.entries()) {
    const [cell, before] = [cells.at(-1), items[at - 1]];
    const gap = cell && before ? (item.x - cell.right) / Math.min(item.size, before.size) : Infinity;
    const isBetweenFigures = /[\d%)]$/.test(before?.text ?? "") && /^[-($]?\d/.test(item.text);
    const border = borders.findLast((x) => x < item.x + Math.min(item.width, item.size) / 3);
    const isFenced =
      cell !== undefined &&
      border !== undefined &&
      border !== cell.border &&
      border > cell.right - item.size / 2;
    if (!cell || !before || isFenced || gap > (isBetweenFigures ? gaps.betweenFigures : gaps.cell)) {
      cells.push({ parts: [item.text], left: item.x, right: item.x + item.width, border });
      continue;
    }
    // Without a sign, 10 with a raised 2, or with a footnote's number, would read as 102.
    const isRaised =
      isBetweenFigures && item.size < 0.85 * before.size && before.y - item.y > 0.2 * before.size;
    cell.parts.push(isRaised ? "^" : gap > gaps.word || gap < -1 ? " " : "", item.text);
    cell.right = Math.max(cell.right, item.x + item.width);
  }
  return cells.map(({ parts, ...place }) => {
    const text = (isRightToLeft(parts.join("")) ? parts.toReversed() : parts).join("");
    return { text: text.replaceAll(/\s+/g, " ").trim(), ...place };
  });
}

function isRightToLeft(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return 2 * count(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu) > count(/\p{L}/gu);
}
