import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { SetupError } from "../core/setup-error.js";
import { textOf } from "./text-file.js";

/** Reads YAML against a schema. Each mistake is reported with its line, its key and what is allowed there. */
export function parseSettings<T>(file: string, bytes: Buffer, schema: z.ZodType<T>): T {
  const lineCounter = new LineCounter();
  // The parser does not end a comment at a lone CR, and would take the whole file for one.
  const document = parseDocument(textOf(file, bytes).replaceAll(/\r\n?/g, "\n"), {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [broken] = document.errors;
  if (broken)
    throw new SetupError(
      `${at(broken.pos[0])}: ${broken.message}. Indent with spaces, and quote text that has a colon or starts with * or @.`,
    );

  const { data, error } = schema.safeParse(valuesOf(file, document), { error: withAllowedKeys });
  if (!error) return data;
  const lines = error.issues.map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${at(offsetOf(document, path))}: ${z.core.toDotPath(path) || "top level"}: ${issue.message}`;
  });
  throw new SetupError(lines.join("\n"));
}

/** A key with nothing under it, as when its lines are commented out, counts as left out. */
function valuesOf(file: string, document: Document): unknown {
  try {
    return (
      document.toJS({
        reviver: (key, value) => (value === null && !/^\d+$/.test(String(key)) ? undefined : value),
      }) ?? {}
    );
  } catch (error) {
    throw new SetupError(`${file}: ${(error as Error).message}. Quote text that starts with *.`);
  }
}

function withAllowedKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
    return `There is no such setting. Allowed here: ${Object.keys(issue.inst.shape).join(", ")}.`;
  }
  if (issue.code === "invalid_type" && (issue.input === null || issue.input === undefined)) {
    return `It needs a value (${issue.expected}). Quote a value that starts with #, such as "#general".`;
  }
  return undefined;
}

/** Where the deepest part of the path that exists is written. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  for (let depth = path.length; depth > 0; depth--) {
    const parent = document.getIn(path.slice(0, depth - 1), true);
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path[depth - 1])
      : null;
    const node = pair ? pair.key : document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}
