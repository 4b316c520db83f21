import { createHash } from "node:crypto";
import { z } from "zod";
import type { Part, Turn } from "../../models/model.js";
import {
  type Accepted,
  conversation,
  ImageType,
  JsonObject,
  listOf,
  modelTurn,
  Name,
  need,
  needUniqueNames,
  parseBody,
  type Segment,
} from "./dialect.js";
import { withoutMarks } from "./meter.js";
import { checkAnthropicSchemas } from "./schema-rules.js";

const cache_control = z
  .strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() })
  .nullish();

const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "text content blocks must contain non-whitespace text"),
  citations: z.null().optional(),
  cache_control,
});

const Block = z.discriminatedUnion("type", [
  Text,
  z.strictObject({
    type: z.literal("image"),
    source: z.strictObject({
      type: z.literal("base64"),
      media_type: ImageType,
      data: z
        .string()
        .min(1)
        .max(5 * 2 ** 20),
    }),
    cache_control,
  }),
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal("tool_use"), id: Name, name: Name, input: JsonObject, cache_control }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: Name,
    content: z.union([z.string(), z.array(Text)]).optional(),
    is_error: z.boolean().optional(),
    cache_control,
  }),
]);
type Block = z.infer<typeof Block>;

const Message = z.strictObject({ role: z.enum(["user", "assistant"]), content: listOf(Block, "text") });
type Message = z.infer<typeof Message>;

/** Strict, so `temperature`, `top_p`, `top_k`, a thinking budget and a forced tool are all refused. */
const Body = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().min(1).max(128_000),
  system: listOf(Text, "text").default([]),
  messages: z.array(Message).min(1),
  tools: z
    .array(
      z.strictObject({
        name: Name,
        description: z.string().optional(),
        input_schema: JsonObject,
        strict: z.boolean().optional(),
        cache_control,
      }),
    )
    .default([]),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none"]) }).optional(),
  thinking: z.strictObject({ type: z.literal("adaptive") }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: JsonObject }).optional(),
    })
    .optional(),
  stream: z.boolean().default(false),
  cache_control,
});
type Body = z.infer<typeof Body>;

/** `signature` is the one that the reply's thinking block must carry. */
export function readMessages(json: unknown): Omit<Accepted, "render"> & { signature: string } {
  const body = parseBody(Body, json);
  const schema = body.output_config?.format?.schema ?? null;
  const strict = body.tools.filter((tool) => tool.strict).map((tool) => tool.input_schema);
  need(strict.length <= 20, "tools: at most 20 tools may be strict.");
  checkAnthropicSchemas(schema ? [schema, ...strict] : strict);
  need(body.messages.at(-1)?.role === "user", "This model does not support assistant message prefill.");
  need(
    !(body.output_config?.effort && body.model.includes("haiku-4")),
    "This model does not support effort.",
  );

  return {
    call: {
      model: body.model,
      system: body.system.map(({ text }) => text).join("\n\n"),
      turns: conversation(body.messages.flatMap(turnsOf)),
      toolNames: needUniqueNames(body.tools.map(({ name }) => name)),
      schema,
      maxOutputTokens: body.max_tokens,
    },
    prompt: { segments: segmentsOf(body), caching: "marked", lookback: 20 },
    stream: body.stream,
    signature: checkSignatures(body),
  };
}

function segmentsOf(body: Body): Segment[] {
  const format = body.output_config?.format;
  const blocks = [
    ...body.tools,
    ...body.system,
    ...(format ? [format] : []),
    ...body.messages.flatMap((m) => m.content),
  ];
  const hasMark = (block: object): boolean => "cache_control" in block && Boolean(block.cache_control);
  need(
    [body, ...blocks].filter(hasMark).length <= 4,
    "A maximum of 4 blocks with cache_control may be provided.",
  );
  return blocks.map((content) => ({
    content,
    marked: hasMark(content) || (hasMark(body) && content === blocks.at(-1)),
  }));
}

/** A signature is a digest of the system text, the tools and every earlier message, so it needs no memory. */
function checkSignatures({ system, tools, messages }: Body): string {
  const hash = createHash("sha256").update(withoutMarks([system, tools]));
  for (const [at, message] of messages.entries()) {
    const expected = hash.copy().digest("base64");
    const intact = message.content.every(
      (block) => block.type !== "thinking" || (block.signature === expected && block.thinking === ""),
    );
    need(intact, `messages.${at}: Invalid signature in thinking block: it or what precedes it was changed.`);
    hash.update(withoutMarks(message));
  }
  return hash.digest("base64");
}

function turnsOf({ role, content }: Message, at: number): Turn[] {
  need(content.length > 0, `messages.${at}: all messages must have non-empty content.`);
  const foreign = role === "user" ? ["thinking", "tool_use"] : ["image", "tool_result"];
  need(
    !content.some(({ type }) => foreign.includes(type)),
    `messages.${at}: a block does not suit the role.`,
  );

  if (role === "assistant") {
    const calls = content.filter((block) => block.type === "tool_use");
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return [
      modelTurn(
        text,
        calls.map(({ id, name, input }) => ({ id, name, input: JSON.stringify(input) })),
      ),
    ];
  }

  const results = content.filter((block) => block.type === "tool_result");
  const first = results.every((result, index) => content[index] === result);
  need(first, `messages.${at}: tool_result blocks must come first.`);
  const answers = results.map(({ tool_use_id, content: given = "", is_error = false }): Turn => {
    const output = typeof given === "string" ? given : given.map(({ text }) => text).join("");
    need(output || !is_error, `messages.${at}: content cannot be empty if is_error is true.`);
    return { from: "tools", results: [{ id: tool_use_id, output, failed: is_error }] };
  });
  const parts = content.flatMap(partsOf);
  return parts.length > 0 ? [...answers, { from: "user", parts }] : answers;
}

function partsOf(block: Block): Part[] {
  if (block.type === "text") return [{ type: "text", text: block.text }];
  if (block.type !== "image") return [];
  return [{ type: "image", mediaType: block.source.media_type, base64: block.source.data }];
}
