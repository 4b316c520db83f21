import { readFileSync } from "node:fs";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { zodTextFormat } from "openai/helpers/zod";
import type { z } from "zod";

type JsonSchema = Record<string, unknown>;

/** A schema is converted for every call and every estimate, and never changes. */
function remembered(convert: (schema: z.ZodType) => JsonSchema): (schema: z.ZodType) => JsonSchema {
  const converted = new WeakMap<z.ZodType, JsonSchema>();
  return (schema) => {
    const json = converted.get(schema) ?? convert(schema);
    converted.set(schema, json);
    return json;
  };
}

// Only the schema is taken from the SDKs' formats. Given a whole one, an SDK parses the answer
// itself, and throws on a cut-off or a refusal without saying which it was.
export const anthropicSchema = remembered((schema) => zodOutputFormat(schema).schema);
export const openAiSchema = remembered((schema) => zodTextFormat(schema, "answer").schema);

const answerFormat = (): string =>
  readFileSync(new URL("../../prompts/answer-format.md", import.meta.url), "utf8");

/** The system text for a server that may not enforce the schema, and then does not show it to the model either. */
export const withSchema = (system: string, schema: z.ZodType): string =>
  `${system}\n\n${answerFormat()}\n${JSON.stringify(openAiSchema(schema))}`;

/** OpenAI takes only these characters in a format's name. */
export const formatName = (name: string): string => name.replace(/[^\w-]/g, "_").slice(0, 64);
