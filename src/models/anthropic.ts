import type Anthropic from "@anthropic-ai/sdk";
import type { AssistantTurn, ModelRequest, Part, Turn } from "./model.js";
import {
  type Ending,
  ownContent,
  partsToCache,
  type Protocol,
  type Received,
  rawContent,
  sendableInput,
  type Target,
} from "./protocol.js";
import { anthropicSchema } from "./schemas.js";

type Body = Anthropic.MessageCreateParamsNonStreaming;

const cached = { cache_control: { type: "ephemeral" } } as const;

const endings: Partial<Record<Anthropic.StopReason, Ending>> = {
  max_tokens: "cutOff",
  refusal: "refused",
  model_context_window_exceeded: "tooLong",
  schema_enforcement_failed: "offSchema",
  pause_turn: "interrupted",
};

export function messagesProtocol(target: Target): Protocol<Body> {
  return {
    body: (request) => body(target, request),
    async send(params, wire) {
      const { AnthropicClient } = await import("./anthropic-client.js");
      const client = new AnthropicClient(target.endpoint, wire);
      return receive(target, await client.messages.stream(params, { signal: wire.signal }).finalMessage());
    },
  };
}

function body(target: Target, request: ModelRequest): Body {
  const { system, turns, tools, output } = request;
  const marked = partsToCache(turns);
  const config = {
    ...(target.effort && { effort: target.effort as Anthropic.OutputConfig["effort"] }),
    ...(output && { format: { type: "json_schema" as const, schema: anthropicSchema(output.schema) } }),
  };
  return {
    model: target.id,
    max_tokens: request.maxOutputTokens,
    ...(system.trim() && { system: [{ type: "text", text: system, ...cached }] }),
    messages: turns.map((turn) => message(target, turn, marked)).filter(({ content }) => content.length > 0),
    ...(Object.keys(config).length > 0 && { output_config: config }),
    // Writing to the cache costs extra, so the whole prompt is cached only where a next turn will read it.
    ...(tools.length > 0 && { ...cached, tools: tools.map(tool) }),
  };
}

function tool({ name, description, schema, strict }: ModelRequest["tools"][number]): Anthropic.Tool {
  return { name, description, strict, input_schema: { ...schema, type: "object" } };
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

function receive(target: Target, { content, usage, stop_reason }: Anthropic.Message): Received {
  const ending = stop_reason ? (endings[stop_reason] ?? null) : "interrupted";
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
    },
    usage: {
      inputTokens: usage.input_tokens,
      cacheReadTokens: usage.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
      outputTokens: usage.output_tokens,
    },
  };
}
