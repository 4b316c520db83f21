import { sentence } from "../../text/sentence.js";
import { Unrenderable } from "./unrenderable.js";

export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every object of a specification, outermost first. */
export function objectsIn(root: unknown): Json[] {
  const values = [root];
  for (const value of values) {
    if (typeof value === "object" && value !== null)
      for (const child of Object.values(value)) values.push(child);
  }
  return values.filter(isObject);
}

/** A Vega-Lite specification, and its `data` objects. Each of them names a CSV file, and holds no figure of its own. */
export function parseChart(text: string): { spec: Json; data: (Json & { url: string })[] } {
  let spec: unknown;
  try {
    spec = JSON.parse(text);
  } catch (error) {
    throw new Unrenderable(sentence("checks.invalid", { format: "JSON", said: String(error) }));
  }
  const given = objectsIn(spec).flatMap((object) => ("data" in object ? [object.data] : []));
  const data = given.filter(
    (each): each is Json & { url: string } =>
      isObject(each) && typeof each.url === "string" && /\.csv$/i.test(each.url) && !("values" in each),
  );
  if (!isObject(spec) || "datasets" in spec || data.length === 0 || data.length < given.length)
    throw new Unrenderable(sentence("rendering.chartNeedsData"));
  return { spec, data };
}
