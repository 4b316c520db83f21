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
} from "./dialect.js";
import { checkReasoning, Effort, reasons, since56 } from "./openai-common.js";
import { checkOpenAiSchema } from "./schema-rules.js";

/** What a server does with `response_format`. Compatible servers do all three. */
export type JsonSchemaSupport = "enforced" | "refused" | "ignored";

const Content = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({ type: z.literal("image_url"), image_url: z.looseObject({ url: z.string() }) }),
]);

const Call = z.strictObject({
  id: z.string().min(1),
  type: z.literal("function"),
  function: z.strictObject({ name: Name, arguments: z.string() }),
});

const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "developer"]), content: z.string() }),
  z.strictObject({ role: z.literal("user"), content: listOf(Content, "text") }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    reasoning_content: z.string().optional(),
    tool_calls: z.array(Call).min(1).optional(),
  }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);

const described = { name: Name, description: z.string().optional(), strict: z.boolean().optional() };
const Tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ ...described, parameters: JsonObject }),
});

const Body = z.strictObject({
  model: z.string().min(1),
  messages: z.array(Message).min(1),
  tools: z.array(Tool).min(1).optional(),
  tool_choice: z.unknown().optional(),
  response_format: z
    .strictObject({
      type: z.literal("json_schema"),
      json_schema: z.strictObject({ ...described, schema: JsonObject }),
    })
    .optional(),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  reasoning_effort: Effort.optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  store: z.boolean().optional(),
  stream: z.boolean().default(false),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
});
type Body = z.infer<typeof Body>;

export function readChat(
  json: unknown,
  support: JsonSchemaSupport,
): Omit<Accepted, "render"> & { streamsUsage: boolean } {
  const body = parseBody(Body, json);
  const tools = (body.tools ?? []).map((tool) => tool.function);
  need(support !== "refused" || !body.response_format, "This response_format type is unavailable now.");
  const format = support === "enforced" ? body.response_format?.json_schema : undefined;
  if (format?.strict) checkOpenAiSchema(format.schema);
  for (const tool of tools) if (tool.strict) checkOpenAiSchema(tool.parameters);
  checkOptions(body);

  const guidance = body.messages.filter(({ role }) => role === "system" || role === "developer");
  const prompt = body.messages.flatMap((message): unknown[] =>
    message.role === "user" ? message.content : [message],
  );
  return {
    call: {
      model: body.model,
      system: guidance.map(({ content }) => (typeof content === "string" ? content : "")).join("\n\n"),
      turns: conversation(body.messages.flatMap(turnsOf)),
      toolNames: needUniqueNames(tools.map(({ name }) => name)),
      schema: format?.schema ?? null,
      maxOutputTokens: body.max_completion_tokens ?? body.max_tokens ?? 128_000,
    },
    prompt: {
      segments: [tools, ...prompt].map((content) => ({ content, marked: false })),
      caching: "automatic",
      lookback: Infinity,
    },
    stream: body.stream,
    streamsUsage: body.stream_options?.include_usage ?? false,
  };
}

function checkOptions(body: Body): void {
  need(body.stream || !body.stream_options, "'stream_options' is only allowed when 'stream' is enabled.");
  checkReasoning(body.model, body.reasoning_effort, [body.temperature, body.top_p]);
  if (!reasons(body.model)) return;
  need(
    !body.max_tokens,
    "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  need(
    !body.tools || body.reasoning_effort === "none" || !since56(body.model),
    `Function tools with reasoning are not supported for ${body.model} here. Use /v1/responses.`,
  );
}

function turnsOf(message: z.infer<typeof Message>): Turn[] {
  switch (message.role) {
    case "user": {
      const parts = message.content.map(
        (part): Part => (part.type === "text" ? part : imageAt(part.image_url.url)),
      );
      return [{ from: "user", parts }];
    }
    case "assistant": {
      const calls = (message.tool_calls ?? []).map(({ id, function: f }) => ({
        id,
        name: f.name,
        input: f.arguments,
      }));
      need(
        typeof message.content === "string" || calls.length > 0,
        "An assistant message needs content or tool_calls.",
      );
      return [modelTurn(message.content ?? "", calls)];
    }
    case "tool":
      return [
        { from: "tools", results: [{ id: message.tool_call_id, output: message.content, failed: false }] },
      ];
    default:
      return [];
  }
}
