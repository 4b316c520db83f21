import { extname } from "node:path";
import type { Loader } from "esbuild";
import { type Document, isScalar, parseAllDocuments, visit } from "yaml";
import { sentence, type Text } from "../../text/sentence.js";
import Papa from "papaparse";

export type Parsed<T> = { value: T } | { problem: Text };

const loaders: Record<string, Loader> = {
  ".js": "js",
  ".mjs": "js",
  ".cjs": "js",
  ".jsx": "jsx",
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
};

/** The kinds of file that a `syntax` check can parse. */
export const syntaxExtensions: string[] = [".json", ".yaml", ".yml", ...Object.keys(loaders)];

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

export function problemOf(parsed: Parsed<unknown>): Text | null {
  return "problem" in parsed ? parsed.problem : null;
}

export function parseJson(text: string): Parsed<unknown> {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { problem: sentence("checks.invalid", { format: "JSON", said: String(error) }) };
  }
}

/** Every document of the file must parse; the value is the first one's. */
export function parseYaml(text: string): Parsed<unknown> {
  const documents = parseAllDocuments(text, { logLevel: "error", uniqueKeys: false });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) return { problem: sentence("checks.invalid", { format: "YAML", said: error.message }) };
  const [repeated] = documents.flatMap(repeatedKeys);
  if (repeated !== undefined) return { problem: sentence("checks.repeatedKey", { key: repeated }) };
  try {
    return { value: documents.map((document): unknown => document.toJS())[0] };
  } catch (aliasError) {
    return { problem: sentence("checks.invalid", { format: "YAML", said: String(aliasError) }) };
  }
}

/** The library's own test for this takes quadratic time. */
function repeatedKeys(document: Document): string[] {
  const repeated: string[] = [];
  visit(document, {
    Map(_key, map) {
      const seen = new Set<unknown>();
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) repeated.push(key.toString());
        seen.add(key.value);
      }
    },
  });
  return repeated;
}

/** The names of the columns, if every row has that many. */
export function parseCsv(text: string): Parsed<string[]> {
  const { data, errors } = Papa.parse<string[]>(text, {
    skipEmptyLines: true,
    delimitersToGuess: [",", ";", "\t"],
  });
  // A file of one column has no delimiter to find.
  const error = errors.find(({ type }) => type !== "Delimiter");
  if (error)
    return { problem: sentence("checks.invalidRow", { row: (error.row ?? 0) + 1, said: error.message }) };
  const [header = []] = data;
  const uneven = data.findIndex((row) => row.length !== header.length);
  if (uneven === -1) return { value: header.map((name) => name.trim()) };
  return {
    problem: sentence("checks.unevenRow", {
      row: uneven + 1,
      values: data[uneven]?.length ?? 0,
      columns: header.length,
    }),
  };
}

export function splitFrontMatter(text: string): { frontMatter: string | null; body: string } {
  const match = /^---\r?\n([\s\S]*?)\r?\n---(?:\r?\n|$)/.exec(text);
  return { frontMatter: match?.[1] ?? null, body: text.slice(match?.[0].length ?? 0) };
}

/** Parses the file and runs none of it. */
export async function syntaxProblem(path: string, text: string): Promise<Text | null> {
  const extension = extensionOf(path);
  if (extension === ".json") return problemOf(parseJson(text));
  if (extension === ".yaml" || extension === ".yml") return problemOf(parseYaml(text));
  const loader = loaders[extension];
  if (!loader) {
    return sentence("checks.noParser", { extensions: syntaxExtensions });
  }
  const { transform } = await import("esbuild");
  return transform(text, { loader, sourcefile: path, logLevel: "silent" }).then(
    () => null,
    (error: Error) => error.message.replace(/^Transform failed/, "Parsing failed"),
  );
}
