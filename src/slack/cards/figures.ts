import type { Figures } from "../../core/evidence/figures.js";
import type { Catalog } from "../../text/en/index.js";
import type { Part } from "./layout.js";
import { headed, line } from "./lines.js";

/** Which of the documents' figures code computed again, and which it did not. */
export function figuresPart(figures: Figures | undefined, { recomputing: t }: Catalog): Part {
  if (!figures) return [];
  const { scripts, recomputed, tables, typed } = figures;
  return headed(scripts.length > 0 ? t.heading : t.headingWithout, [
    ...scripts.map((script) => line(script.ignoresData ? `! ${t.ignoresData(script)}` : t.ran(script))),
    ...(recomputed.count > 0 ? [line(t.recomputed(recomputed))] : []),
    ...(tables.count > 0 ? [line(t.tables(tables))] : []),
    ...(typed.count > 0 ? [line(t.typed(typed))] : []),
  ]);
}
