import { z } from "zod";
import { sentence, type Text } from "../text/sentence.js";

export type Parsed<T> = { ok: true; value: T } | { ok: false; problem: Text };

const MAX_LISTED_ISSUES = 10;
/** A corrected tag can uncover a wrong one inside it. No schema nests deeper than this. */
const MAX_CORRECTIONS = 10;

/** Reads a model's JSON answer. `problem` says what is wrong and where, for the model's next attempt. */
export function parseAnswer<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): Parsed<z.output<Schema>> {
  let json: unknown;
  try {
    json = JSON.parse(unfenced(text.trim()));
  } catch (error) {
    const said = text.trim() ? (error as SyntaxError).message : null;
    return { ok: false, problem: sentence("rules.notJson", { said }) };
  }

  let result = schema.safeParse(json);
  for (let pass = 0; pass < MAX_CORRECTIONS && !result.success; pass++) {
    if (result.error.issues.filter((issue) => correctCase(json, issue)).length === 0) break;
    result = schema.safeParse(json);
  }
  if (result.success) return { ok: true, value: result.data };

  const issues = result.error.issues
    .slice(0, MAX_LISTED_ISSUES)
    .map((issue) => `- ${z.core.toDotPath(issue.path) || "(top level)"}: ${issue.message}`);
  return { ok: false, problem: sentence("rules.offSchema", { issues }) };
}

/** From the first fence to the last, since the JSON's own strings may hold fences too. */
function unfenced(text: string): string {
  const open = text.indexOf("```");
  const close = text.lastIndexOf("```");
  if (text.startsWith("{") || open === close) return text;
  return text.slice(open + 3, close).replace(/^json/i, "");
}

/** Where the issue is a choice written in other capitals, corrects it in place and returns true. */
function correctCase(json: unknown, issue: z.core.$ZodIssue): boolean {
  const key = issue.path.at(-1);
  const parent = issue.path.slice(0, -1).reduce(child, json);
  const written = key === undefined ? undefined : child(parent, key);
  if (key === undefined || typeof written !== "string") return false;

  const meant = allowedValues(issue).find(
    (value) => typeof value === "string" && value.toLowerCase() === written.toLowerCase(),
  );
  return meant !== undefined && Reflect.set(parent as object, key, meant);
}

function child(value: unknown, key: PropertyKey): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}

function allowedValues(issue: z.core.$ZodIssue): readonly unknown[] {
  if (issue.code === "invalid_value") return issue.values;
  return issue.code === "invalid_union" && "options" in issue ? (issue.options ?? []) : [];
}
