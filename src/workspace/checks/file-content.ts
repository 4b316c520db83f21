import type { Check } from "../../core/evidence/check.js";
import { sentence, type Text } from "../../text/sentence.js";
import {
  extensionOf,
  parseCsv,
  type Parsed,
  parseJson,
  parseYaml,
  problemOf,
  splitFrontMatter,
  syntaxProblem,
} from "./documents.js";
import { measure } from "./length.js";
import { markdownProblem, sectionsProblem } from "./markdown.js";

export type FileCheck = Extract<Check, { path: string }>;
type Bounds = { min: number; max: number | null };

export async function contentProblem(check: FileCheck, bytes: Uint8Array): Promise<Text | null> {
  if (bytes.includes(0)) return sentence("checks.notText");
  const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  switch (check.kind) {
    case "format":
      if (check.format === "markdown") return markdownProblem(text);
      return problemOf({ json: parseJson, yaml: parseYaml, csv: parseCsv }[check.format](text));
    case "sections":
      return sectionsProblem(text, check.headings);
    case "fields":
      return fieldsProblem(check.path, text, check.fields);
    case "syntax":
      return syntaxProblem(check.path, text);
    case "length": {
      const count = await measure(text, check.unit);
      return within(count, check)
        ? null
        : sentence("checks.length", { count, unit: check.unit, min: check.min, max: check.max });
    }
    case "occurrences": {
      if (check.text === "") return sentence("checks.nothingToCount");
      const count = text.split(check.text).length - 1;
      if (within(count, check)) return null;
      return sentence("checks.occurrences", { count, text: check.text, min: check.min, max: check.max });
    }
  }
}

function within(count: number, { min, max }: Bounds): boolean {
  return count >= min && (max === null || count <= max);
}

function fieldsProblem(path: string, text: string, fields: string[]): Text | null {
  const extension = extensionOf(path);
  if (extension === ".csv" || extension === ".tsv") {
    const header = parseCsv(text);
    if ("problem" in header) return header.problem;
    const missing = fields.filter((field) => !header.value.includes(field));
    return missing.length === 0 ? null : sentence("checks.missingColumns", { missing });
  }
  const data = parseData(extension, text);
  if ("problem" in data) return data.problem;
  const missing = fields.filter((field) => !hasField(data.value, field));
  return missing.length === 0 ? null : sentence("checks.missingFields", { missing });
}

function parseData(extension: string, text: string): Parsed<unknown> {
  if (extension === ".json") return parseJson(text);
  if (extension === ".yaml" || extension === ".yml") return parseYaml(text);
  const { frontMatter } = splitFrontMatter(text);
  if (frontMatter !== null) return parseYaml(frontMatter);
  return {
    problem: sentence("checks.noFrontMatter"),
  };
}

/** A key may itself hold dots, and a list has a field when each of its items has it. */
function hasField(value: unknown, field: string): boolean {
  if (typeof value !== "object" || value === null) return false;
  const named = Object.entries(value).some(
    ([key, child]) =>
      key === field || (field.startsWith(`${key}.`) && hasField(child, field.slice(key.length + 1))),
  );
  if (named || !Array.isArray(value)) return named;
  return value.length > 0 && value.every((item) => !Array.isArray(item) && hasField(item, field));
}
