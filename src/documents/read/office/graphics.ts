import type { Gaps } from "../gaps.js";
import { gridText } from "../grid.js";
import { dateOfSerial } from "../tables/spellings.js";
import type { Part } from "./package.js";
import { child, type Element, find, textIn } from "./xml.js";

/** A chart's title and the figures that were saved with it, a series to a row. */
export function chartText(reference: Element, part: Part, gaps: Gaps): string {
  const chart = child(part.related(reference.attributes["r:id"])?.root, "chart");
  const title = textIn(child(chart, "title"));
  const rows: string[][] = [];
  let lastLabels = "";
  for (const series of find(chart, "ser")) {
    const labels = points(child(series, "cat") ?? child(series, "xVal"));
    const values = points(child(series, "val") ?? child(series, "yVal"));
    if (values.length === 0) continue;
    if (labels.join() !== lastLabels) rows.push(["", ...labels]);
    lastLabels = labels.join();
    rows.push([textIn(child(series, "tx"), "v"), ...values]);
  }
  if (rows.length === 0) return gaps.mark("charts", title);
  return `\n[Chart${title && `: ${title}`}]\n${gridText(rows)}\n`;
}

/** A date is saved as a count of days, and a group's label only at its first point. */
function points(data: Element | undefined): string[] {
  const isDate = /[dy]|mmm/i.test(textIn(data, "formatCode").replaceAll(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
  const [own = placed(data), ...groups] = find(data, "lvl").map(placed);
  return own.map((value, at) => {
    const labels = groups.map((group) => group.slice(0, at + 1).findLast(Boolean));
    return [isDate ? dateOfSerial(value) : value, ...labels].filter(Boolean).join(" ");
  });
}

/** A point that has no value is not saved, so each is placed by its index. */
function placed(data: Element | undefined): string[] {
  const values: string[] = [];
  for (const point of find(data, "pt")) values[Number(point.attributes.idx)] = textIn(point, "v").trim();
  return Array.from(values, (value) => value ?? "");
}

/** The words of a SmartArt diagram, without its arrows. */
export function diagramText(reference: Element, part: Part, gaps: Gaps): string {
  const paragraphs = find(part.related(reference.attributes["r:dm"])?.root, "p");
  const words = paragraphs.map((paragraph) => textIn(paragraph)).filter(Boolean);
  return words.length > 0 ? `[Diagram: ${words.join("; ")}]` : gaps.mark("objects");
}
