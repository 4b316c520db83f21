import { z } from "zod";

const path = z.string();

/** Every field is required and unconstrained, which is all that every vendor's strict mode accepts. */
export const toolInputs = {
  list: z.object({ path }),
  search: z.object({ pattern: z.string(), path }),
  read: z.object({ path, fromLine: z.number(), toLine: z.number().nullable() }),
  write: z.object({ path, content: z.string() }),
  edit: z.object({ path, oldText: z.string(), newText: z.string() }),
  remove: z.object({ path }),
  diff: z.object({ path }),
  run: z.object({ command: z.string() }),
  report_gap: z.object({ question: z.string(), suggestions: z.array(z.string()), assumption: z.string() }),
  finish: z.object({ summary: z.string() }),
};

type ToolName = keyof typeof toolInputs;
export type Input<Name extends ToolName> = z.infer<(typeof toolInputs)[Name]>;
export type Call = { [Name in ToolName]: { name: Name; input: Input<Name> } }[ToolName];

export interface Answer {
  output: string;
  failed: boolean;
}

export const maxOutputCharacters = 24_000;

export const answer = (output: string): Answer => ({ output, failed: false });
export const refusal = (output: string): Answer => ({ output, failed: true });

export function parseCall(name: string, json: string, allowed: string[]): Call | Answer {
  if (!allowed.includes(name) || !Object.hasOwn(toolInputs, name)) {
    return refusal(`You have no tool named ${JSON.stringify(name)}. Use one of: ${allowed.join(", ")}.`);
  }
  const schema = toolInputs[name as ToolName];
  const remedy = `Call ${name} again with one JSON object that has ${Object.keys(schema.shape).join(", ")}.`;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    return refusal(`The input is not valid JSON (${(error as Error).message}). ${remedy}`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) return refusal(`The input does not fit:\n${z.prettifyError(parsed.error)}\n${remedy}`);
  return { name, input: parsed.data } as Call;
}
