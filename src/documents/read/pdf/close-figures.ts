import type { Cell, Line } from "./lines.js";

const figure = /^[-−(]?\p{Sc}?\d[\d.,]*[%)]?$/u;

/** In nearly every font all digits are equally wide, and a point or a space is half as wide. */
const widthOf = (text: string): number => text.length - (text.match(/[ .,()-]/g)?.length ?? 0) / 2;

/**
 * In a table with no borders, a long figure can stand as close to its neighbour as a word does.
 * The two are parted where another line has cells that end just where each of them does.
 */
export function partCloseFigures(lines: Line[]): Line[] {
  function parted(cell: Cell, size: number): Cell[] {
    const words = cell.text.split(" ");
    if (words.length < 2 || !words.every((word) => figure.test(word))) return [cell];
    const place = (text: string): number =>
      cell.left + ((cell.right - cell.left) * widthOf(text)) / widthOf(cell.text);
    const endsAt = ({ cells }: Line, x: number): boolean =>
      cells.some(({ right }) => Math.abs(right - x) < size / 3);
    for (let count = 1; count < words.length; count++) {
      const [first, rest] = [words.slice(0, count).join(" "), words.slice(count).join(" ")];
      const right = place(first);
      if (!lines.some((line) => endsAt(line, right) && endsAt(line, cell.right))) continue;
      return [
        { ...cell, text: first, right },
        ...parted({ ...cell, text: rest, left: place(`${first} `) }, size),
      ];
    }
    return [cell];
  }
  return lines.map((line) => ({ ...line, cells: line.cells.flatMap((cell) => parted(cell, line.size)) }));
}
