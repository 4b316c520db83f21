import { getResolvedPDFJS } from "unpdf";

const { OPS, Util } = await getResolvedPDFJS();

export type Point = [x: number, y: number];

/** What a page shows besides text. */
export interface Drawing {
  /** The top left corner of each picture. */
  pictures: Point[];
  /** Straight lines, such as a table's borders. */
  rules: [Point, Point][];
  isBlank: boolean;
  /** Something is written in a font that PDF.js could not load, and which gives no characters at all. */
  hasLostText: boolean;
}

/** In points. A smaller picture is a bullet or an icon, and a thicker box is a background. */
const minPictureSide = 30;
const maxRuleWidth = 3;

const identity = [1, 0, 0, 1, 0, 0];
const afterPicture = new Set<number | undefined>([
  OPS.restore,
  OPS.transform,
  OPS.paintFormXObjectEnd,
  undefined,
]);
const ignored = new Set<number>([
  OPS.setGState,
  OPS.dependency,
  OPS.setRenderingIntent,
  OPS.setFillRGBColor,
  OPS.beginMarkedContent,
  OPS.beginMarkedContentProps,
  OPS.endMarkedContent,
]);

/**
 * Decoding pictures would take most of the time and memory, so PDF.js is told to drop them all. What
 * remains of one is the transform that stretched a unit square to its size, with nothing drawn after it.
 */
export function drawingOf({ fnArray, argsArray }: { fnArray: number[]; argsArray: unknown[] }): Drawing {
  const steps = fnArray.flatMap((op, at) =>
    ignored.has(op) ? [] : [{ op, args: argsArray[at] as unknown[] }],
  );
  const drawing: Drawing = { pictures: [], rules: [], isBlank: true, hasLostText: hasLostText(steps) };
  const saved: number[][] = [];
  let matrix = identity;
  let paths = 0;
  for (const [at, { op, args }] of steps.entries()) {
    if (op === OPS.save || op === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (op === OPS.restore || op === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? identity;
    if (op === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]);
    if (op === OPS.constructPath && args[0] !== OPS.endPath) {
      const [paint, [path]] = args as [number, (Float32Array | null)[]];
      const outlines = outlinesOf(path ?? [], matrix);
      // One box is the page's background.
      if (outlines.length > 1 || ++paths > 1) drawing.isBlank = false;
      const isFilled = paint === OPS.fill || paint === OPS.eoFill;
      for (const outline of outlines) for (const rule of rulesOf(outline, isFilled)) drawing.rules.push(rule);
    }
    if (op !== OPS.transform) continue;
    matrix = Util.transform(matrix, args);
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = matrix;
    if (
      Math.min(Math.hypot(a, b), Math.hypot(c, d)) >= minPictureSide &&
      afterPicture.has(steps[at + 1]?.op)
    ) {
      drawing.pictures.push([x + Math.min(a, 0) + Math.min(c, 0), y + Math.max(b, 0) + Math.max(d, 0)]);
      drawing.isBlank = false;
    }
  }
  return drawing;
}

function hasLostText(steps: { op: number; args: unknown[] }[]): boolean {
  const gaveGlyphs = new Map<unknown, boolean>();
  let font: unknown;
  for (const { op, args } of steps) {
    if (op === OPS.setFont) font = args[0];
    if (op === OPS.showText && !gaveGlyphs.get(font)) gaveGlyphs.set(font, (args[0] as unknown[]).length > 0);
  }
  return [...gaveGlyphs.values()].includes(false);
}

/** PDF.js packs a path as codes, each followed by this many numbers: move, line, two curves, and close. */
const numbersAfter = [2, 2, 6, 4, 0];

/** Each run of straight lines in a path. A curve ends a run. */
function outlinesOf(
  path: ArrayLike<number>,
  [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0]: number[],
): Point[][] {
  const outlines: Point[][] = [];
  for (let at = 0; at < path.length; ) {
    const code = path[at] ?? 0;
    at += 1 + (numbersAfter[code] ?? 0);
    const [x, y, outline] = [path[at - 2] ?? 0, path[at - 1] ?? 0, outlines.at(-1)];
    const point: Point = [a * x + c * y + e, b * x + d * y + f];
    if (code === 4) outline?.push(outline[0] ?? point);
    else if (code === 1) outline?.push(point);
    else outlines.push([point]);
  }
  return outlines;
}

function rulesOf(outline: Point[], isFilled: boolean): [Point, Point][] {
  const sides = outline.slice(1).map((point, at): [Point, Point] => [outline[at] ?? point, point]);
  if (!isFilled) return sides;
  const isThin = (axis: 0 | 1): boolean =>
    sides.every(([from, to]) => Math.abs(from[axis] - to[axis]) <= maxRuleWidth);
  return isThin(0) || isThin(1) ? sides : [];
}
