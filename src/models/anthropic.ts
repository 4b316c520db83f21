import type Anthropic from "@anthropic-ai/sdk";
import { sentence } from "../text/sentence.js";
import { passing } from "./faults.js";
import type { AssistantTurn, ModelRequest, Part, Turn, Usage } from "./model.js";
import {
  type Ending,
  modelName,
  ownContent,
  partsToCache,
  type Protocol,
  type Received,
  rawContent,
  sendableInput,
  type Target,
} from "./protocol.js";
import { anthropicSchema, withSchema } from "./schemas.js";

interface Body {
  params: Anthropic.MessageCreateParamsNonStreaming;
  /** Whether the vendor is asked to enforce the schemas. */
  strict: boolean;
}

/** Anthropic compiles a request's strict schemas into one grammar, whose limit it does not publish. */
const TOO_COMPLEX =
  /too complex|grammar is too large|grammar compilation|too many (strict|optional|.*union)/i;

const cached = { cache_control: { type: "ephemeral" } } as const;

const endings: Partial<Record<Anthropic.StopReason, Ending | null>> = {
  end_turn: null,
  tool_use: null,
  stop_sequence: null,
  max_tokens: "cutOff",
  refusal: "refused",
  model_context_window_exceeded: "tooLong",
  schema_enforcement_failed: "offSchema",
  pause_turn: "interrupted",
};

export function messagesProtocol(target: Target): Protocol<Body> {
  const tooComplex = new Set<string>();
  const shapeOf = ({ tools, output }: ModelRequest): string =>
    [output?.name, ...tools.map(({ name }) => name)].join(" ");
  /** Reasoning is signed over the system text and the tools, so a conversation goes on as it began. */
  const isStrict = (request: ModelRequest): boolean => {
    const own = request.turns.find((turn) => turn.from === "model" && ownContent(target, turn) !== undefined);
    return own?.from === "model" ? !own.unenforced : !tooComplex.has(shapeOf(request));
  };
  return {
    body(request) {
      const strict = isStrict(request);
      return { strict, params: paramsOf(target, request, strict) };
    },
    async send({ params, strict }, wire) {
      const { AnthropicClient } = await import("./anthropic-client.js");
      const client = new AnthropicClient(target.endpoint, wire);
      const stream = client.messages.stream(params, { signal: wire.signal }).on("streamEvent", (event) => {
        if (event.type === "message_start") wire.onPrompt?.(usageOf(event.message.usage));
      });
      return receive(target, await stream.finalMessage(), strict);
    },
    adapt({ strict }, complaint, request) {
      if (!strict || !TOO_COMPLEX.test(complaint)) return null;
      tooComplex.add(shapeOf(request));
      return isStrict(request)
        ? null
        : passing(sentence("models.tooComplex", { name: modelName(target) }), 0);
    },
  };
}

function paramsOf(target: Target, request: ModelRequest, strict: boolean): Body["params"] {
  const { turns, output } = request;
  const marked = partsToCache(turns);
  // Other servers speak this protocol too, but may ignore the schema.
  const isEnforced = strict && target.id.includes("claude");
  const system = output && !isEnforced ? withSchema(request.system, output.schema) : request.system;
  const tools = request.tools.map(
    (tool): Anthropic.Tool => ({
      name: tool.name,
      description: tool.description,
      strict: strict && tool.strict,
      input_schema: { ...tool.schema, type: "object" },
    }),
  );
  const config = {
    ...(target.effort && { effort: target.effort as Anthropic.OutputConfig["effort"] }),
    ...(output &&
      strict && { format: { type: "json_schema" as const, schema: anthropicSchema(output.schema) } }),
  };
  return {
    model: target.id,
    max_tokens: request.maxOutputTokens,
    ...(system.trim() && { system: [{ type: "text", text: system, ...cached }] }),
    messages: turns.map((turn) => message(target, turn, marked)).filter(({ content }) => content.length > 0),
    ...(Object.keys(config).length > 0 && { output_config: config }),
    // Writing to the cache costs extra, so the whole prompt is cached only where a next turn will read it.
    ...(tools.length > 0 && { ...cached, tools }),
  };
}

function message(target: Target, turn: Turn, marked: Part[]): Anthropic.MessageParam {
  switch (turn.from) {
    case "user":
      return { role: "user", content: turn.parts.flatMap((part) => blocks(part, marked.includes(part))) };
    case "model": {
      const own = ownContent(target, turn) as Anthropic.ContentBlockParam[] | undefined;
      return { role: "assistant", content: own ?? rebuilt(turn) };
    }
    case "tools":
      return {
        role: "user",
        content: turn.results.map(({ id, output, failed }) => ({
          type: "tool_result",
          tool_use_id: id,
          // The API refuses an error without content.
          ...(output && { content: output, is_error: failed }),
        })),
      };
  }
}

function blocks(part: Part, marked: boolean): Anthropic.ContentBlockParam[] {
  if (part.type === "text") {
    return part.text.trim() ? [{ type: "text", text: part.text, ...(marked && cached) }] : [];
  }
  const media_type = part.mediaType as Anthropic.Base64ImageSource["media_type"];
  return [{ type: "image", source: { type: "base64", media_type, data: part.base64 } }];
}

function rebuilt({ text, toolCalls }: AssistantTurn): Anthropic.ContentBlockParam[] {
  return [
    ...blocks({ type: "text", text }, false),
    ...toolCalls.map(({ id, name, input }) => ({
      type: "tool_use" as const,
      id,
      name,
      input: JSON.parse(sendableInput(input)),
    })),
  ];
}

function receive(
  target: Target,
  { content, usage, stop_reason }: Anthropic.Message,
  strict: boolean,
): Received {
  const known = stop_reason ? endings[stop_reason] : "interrupted";
  const ending = known === undefined ? { unknown: String(stop_reason) } : known;
  // The API can write an empty text block, but refuses to be sent one.
  const kept = ending ? [] : content.filter((block) => block.type !== "text" || block.text.trim());
  return {
    ending,
    turn: {
      from: "model",
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
      toolCalls: kept
        .filter((block) => block.type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, input: JSON.stringify(input) })),
      raw: rawContent(target, kept),
      ...(!strict && { unenforced: true }),
    },
    usage: usageOf(usage),
  };
}

function usageOf(usage: Anthropic.Usage): Usage {
  return {
    inputTokens: usage.input_tokens,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    outputTokens: usage.output_tokens,
  };
}
