import { fileURLToPath } from "node:url";
import { Resvg } from "@resvg/resvg-js";
import { type Font, openSync } from "fontkit";
import * as vega from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type Config, type TopLevelSpec } from "vega-lite";
import { sentence } from "../../text/sentence.js";
import { isObject, type Json, objectsIn, parseChart } from "./chart-spec.js";
import { parseTable, type Table, typedRows } from "./table.js";
import { Unrenderable } from "./unrenderable.js";

/** The build copies it here from its package. */
const fontFile = fileURLToPath(new URL("../../../dist/documents/write/fonts/sans.ttf", import.meta.url));
const font = openSync(fontFile) as Font;
const family = "Noto Sans SC";
const zoom = 2;
const maxSide = 2000;

const config: Config = {
  font: family,
  background: "white",
  padding: 16,
  view: {
    stroke: null,
    continuousWidth: 520,
    continuousHeight: 280,
    discreteWidth: 520,
    discreteHeight: 280,
  },
  title: { fontSize: 16, anchor: "start", offset: 14 },
  axis: { labelFontSize: 12, titleFontSize: 12, titlePadding: 10, gridColor: "#e6e6e6", labelLimit: 240 },
  legend: { labelFontSize: 12, titleFontSize: 12, labelLimit: 240 },
};

// Vega has no canvas to measure with here, and its estimate is so narrow for Chinese that legends are clipped.
(
  vega as unknown as { textMetrics: { width(item: { fontSize?: number }, text: unknown): number } }
).textMetrics.width = ({ fontSize = 11 }, text) =>
  (font.layout(String(text)).advanceWidth / font.unitsPerEm) * fontSize;

/** A Vega-Lite specification as a PNG. `tables` holds the text of each CSV file, by its `url`. */
export async function renderChart(text: string, tables: Map<string, string>): Promise<Uint8Array> {
  const { spec, data } = parseChart(text);
  const parsed = data.map(({ url }) => parseTable(tables.get(url) ?? ""));
  if (parsed.some(({ rows }) => rows.length === 0))
    throw new Unrenderable(sentence("rendering.nothingDrawn"));
  matchFields(spec, new Set(parsed.flatMap(({ header }) => header)));
  for (const [at, table] of parsed.entries())
    Object.assign(data[at] ?? {}, { url: undefined, format: undefined, values: recordsOf(table) });

  const svg = await draw(JSON.parse(JSON.stringify(spec)) as TopLevelSpec);
  // resvg would open the file that an image names.
  if (/<image\b/.test(svg)) throw new Unrenderable(sentence("rendering.chartImage"));
  const labels = [...svg.matchAll(/<text\b.*?<\/text>/gs)].map(([tag]) => tag.replaceAll(/<.*?>/gs, ""));
  if (labels.some((label) => /^(NaN|undefined|Invalid Date)$/.test(label)))
    throw new Unrenderable(sentence("rendering.unreadValues"));
  const characters = [...new Set(labels.join("").match(/[^\s\p{Cf}]/gu))].filter(
    (character) => !font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0),
  );
  if (characters.length > 0)
    throw new Unrenderable(sentence("rendering.missingGlyphs", { characters: characters.slice(0, 20) }));

  // Only one font is loaded, and text in any other would be left out without an error.
  const image = new Resvg(svg.replaceAll(/ font-family="[^"]*"/g, ""), {
    font: { fontFiles: [fontFile], loadSystemFonts: false, defaultFontFamily: family },
    fitTo: { mode: "zoom", value: zoom },
    background: "white",
  });
  if (Math.max(image.width, image.height) > maxSide)
    throw new Unrenderable(sentence("rendering.chartTooLarge", { maxSide }));
  return image.render().asPng();
}

function recordsOf(table: Table): Json[] {
  return typedRows(table).map((row, at) =>
    Object.fromEntries(
      row.map(({ kind, value }, column) => [
        table.header[column],
        kind === "number" ? value : table.rows[at]?.[column] || null,
      ]),
    ),
  );
}

/** Vega draws a misspelt field as nothing, and takes a dot or a bracket in a column's name for a path. */
function matchFields(spec: Json, columns: Set<string>): void {
  const objects = objectsIn(spec);
  const made = objects.flatMap((object) => ["fold" in object ? ["key", "value"] : [], object.as].flat());
  const hasUnnamed = objects.some((object) => ["pivot", "density", "quantile"].some((key) => key in object));
  for (const object of objects) {
    const { field } = object;
    if (typeof field !== "string") continue;
    const name = field.replaceAll(/\\(.)/g, "$1");
    if (columns.has(name)) object.field = name.replaceAll(/[.[\]'"]/g, "\\$&");
    else if (!made.includes(name) && !hasUnnamed)
      throw new Unrenderable(
        sentence("rendering.unknownField", { field, columns: [...columns].slice(0, 30) }),
      );
  }
}

async function draw(spec: TopLevelSpec): Promise<string> {
  const errors: string[] = [];
  const warnings: string[] = [];
  const logger = vega.logger(vega.Warn, undefined, (_method, level, said) =>
    (level === "ERROR" ? errors : warnings).push([...said].join(" ")),
  );
  const refuse = (): Promise<never> => Promise.reject(new Unrenderable(sentence("rendering.chartImage")));
  const loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };
  const compiled = compile(spec, { config, logger }).spec;
  if (objectsIn(compiled.marks).some(({ type, href }) => type === "image" || href)) await refuse();
  // Expressions are interpreted, so that none is ever compiled to code.
  const runtime = vega.parse(compiled, undefined, { ast: true });
  const view = new vega.View(runtime, { renderer: "none", expr: expressionInterpreter, loader, logger });
  const svg = await view.toSVG();
  if (errors[0]) throw new Error(errors[0]);
  if (warnings.some((warning) => warning.includes("Infinite extent")))
    throw new Unrenderable(sentence("rendering.unreadValues"));
  if (!hasMarks((view.scenegraph() as unknown as Json).root))
    throw new Unrenderable(sentence("rendering.nothingDrawn"));
  return svg;
}

function hasMarks(node: unknown): boolean {
  if (!isObject(node) || !Array.isArray(node.items)) return false;
  return (node.role === "mark" && node.items.length > 0) || node.items.some(hasMarks);
}
