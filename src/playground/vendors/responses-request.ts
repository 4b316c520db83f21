import { createHash } from "node:crypto";
import { z } from "zod";
import type { Part, Turn } from "../../models/model.js";
import {
  type Accepted,
  conversation,
  imageAt,
  JsonObject,
  listOf,
  modelTurn,
  Name,
  need,
  needUniqueNames,
  parseBody,
  type Prompt,
} from "./dialect.js";
import { checkReasoning, Effort, since56 } from "./openai-common.js";
import { checkOpenAiSchema } from "./schema-rules.js";

const Content = z.discriminatedUnion("type", [
  /** Not on the wire: it stands for content given as a bare string, which suits any role. */
  z.strictObject({ type: z.literal("string"), text: z.string() }),
  z.strictObject({
    type: z.literal("input_text"),
    text: z.string(),
    prompt_cache_breakpoint: z.strictObject({ mode: z.literal("explicit") }).optional(),
  }),
  z.strictObject({
    type: z.literal("input_image"),
    image_url: z.string(),
    detail: z.enum(["low", "high", "auto", "original"]).optional(),
  }),
  z.strictObject({
    type: z.literal("output_text"),
    text: z.string(),
    annotations: z.array(z.unknown()).optional(),
  }),
  z.strictObject({ type: z.literal("refusal"), refusal: z.string() }),
]);

const echoed = { id: z.string().optional(), status: z.string().optional() };

const Item = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("message").optional(),
    role: z.enum(["user", "assistant", "system", "developer"]),
    content: listOf(Content, "string"),
    phase: z.enum(["commentary", "final_answer"]).optional(),
    ...echoed,
  }),
  z.strictObject({
    type: z.literal("reasoning"),
    id: z.string(),
    summary: z.array(z.unknown()),
    encrypted_content: z.string().nullish(),
  }),
  z.strictObject({
    type: z.literal("function_call"),
    call_id: Name,
    name: Name,
    arguments: z.string(),
    ...echoed,
  }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: Name, output: z.string() }),
]);
type Item = z.infer<typeof Item>;

const Format = z.strictObject({
  type: z.literal("json_schema"),
  name: Name,
  schema: JsonObject,
  strict: z.boolean().optional(),
});

const Tool = z.strictObject({
  type: z.literal("function"),
  name: Name,
  description: z.string().optional(),
  parameters: JsonObject,
  strict: z.boolean().optional(),
});

const Body = z.strictObject({
  model: z.string().min(1),
  instructions: z.string().default(""),
  input: z.preprocess(
    (content) => (typeof content === "string" ? [{ role: "user", content }] : content),
    z.array(Item).min(1),
  ),
  tools: z.array(Tool).default([]),
  tool_choice: z.unknown().optional(),
  text: z.strictObject({ format: Format }).optional(),
  max_output_tokens: z.int().min(16).default(128_000),
  reasoning: z.strictObject({ effort: Effort.optional() }).optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  prompt_cache_key: z.string().max(64).optional(),
  prompt_cache_options: z.strictObject({ mode: z.enum(["implicit", "explicit"]) }).optional(),
  include: z.array(z.string()).optional(),
  store: z.boolean().optional(),
  stream: z.boolean().default(false),
});

/** Stands for a reasoning item's encrypted content, and can be checked without remembering it. */
export const sealed = (id: string): string => createHash("sha256").update(id).digest("base64");

export function readResponses(json: unknown): Omit<Accepted, "render"> {
  const body = parseBody(Body, json);
  const format = body.text?.format;
  if (format?.strict) checkOpenAiSchema(format.schema);
  for (const tool of body.tools) if (tool.strict) checkOpenAiSchema(tool.parameters);
  checkReasoning(body.model, body.reasoning?.effort, [body.temperature, body.top_p]);
  checkReasoningItems(body.input);

  const guidance = body.input.flatMap((item) => (isGuidance(item) && "content" in item ? item.content : []));
  return {
    call: {
      model: body.model,
      system: [body.instructions, ...guidance.map(textOf)].filter(Boolean).join("\n\n"),
      turns: conversation(body.input.filter((item) => !isGuidance(item)).map(turnOf)),
      toolNames: needUniqueNames(body.tools.map(({ name }) => name)),
      schema: format?.schema ?? null,
      maxOutputTokens: body.max_output_tokens,
    },
    prompt: promptOf(body),
    stream: body.stream,
  };
}

function promptOf(body: z.infer<typeof Body>): Prompt {
  const blocks = body.input.flatMap((item): object[] => ("content" in item ? item.content : [item]));
  const marks = blocks.filter((block) => "prompt_cache_breakpoint" in block);
  const takesMarks = since56(body.model);
  need(
    takesMarks || (marks.length === 0 && !body.prompt_cache_options),
    "Cache breakpoints are not supported on this model.",
  );
  const implicit = body.prompt_cache_options?.mode === "explicit" ? [] : blocks.slice(-1);
  const written = [...marks, ...implicit].slice(-4);
  const segments = [[body.tools, body.text, body.instructions], ...blocks].map((content) => ({
    content,
    marked: written.includes(content),
  }));
  return { segments, caching: takesMarks ? "marked" : "automatic", lookback: Infinity };
}

const isGuidance = (item: Item): boolean =>
  "role" in item && (item.role === "system" || item.role === "developer");
const textOf = (content: z.infer<typeof Content>): string => ("text" in content ? content.text : "");
const writtenByModel = (item: Item | undefined): boolean =>
  item !== undefined && ("role" in item ? item.role === "assistant" : item.type !== "function_call_output");

function checkReasoningItems(items: Item[]): void {
  for (const [at, item] of items.entries()) {
    if (item.type === "reasoning") {
      need(
        item.encrypted_content === sealed(item.id),
        `The encrypted content of '${item.id}' could not be verified.`,
      );
      need(
        writtenByModel(items[at + 1]),
        `Item '${item.id}' was provided without its required following item.`,
      );
    } else if ("id" in item && writtenByModel(item)) {
      need(
        writtenByModel(items[at - 1]),
        `Item '${item.id}' was provided without its required 'reasoning' item.`,
      );
    }
  }
}

function turnOf(item: Item): Turn {
  switch (item.type) {
    case "reasoning":
      return modelTurn("", []);
    case "function_call":
      return modelTurn("", [{ id: item.call_id, name: item.name, input: item.arguments }]);
    case "function_call_output":
      return { from: "tools", results: [{ id: item.call_id, output: item.output, failed: false }] };
    default: {
      const fromModel = item.role === "assistant";
      const suits = item.content.every(
        ({ type }) => type === "string" || type.startsWith("input_") !== fromModel,
      );
      need(suits, `Invalid value: a content type does not suit the role '${item.role}'.`);
      if (fromModel) return modelTurn(item.content.map(textOf).join(""), []);
      const parts = item.content.map(
        (part): Part =>
          part.type === "input_image" ? imageAt(part.image_url) : { type: "text", text: textOf(part) },
      );
      return { from: "user", parts };
    }
  }
}
