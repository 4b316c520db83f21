import { sentence } from "../text/sentence.js";
import { type Opaque, receiveChat } from "./chat-stream.js";
import { passing } from "./faults.js";
import type { AssistantTurn, ModelRequest, Part, Turn } from "./model.js";
import { loadedWindow } from "./ollama.js";
import { modelName, ownContent, type Protocol, sendableInput, type Target } from "./protocol.js";
import { formatName, openAiSchema, withSchema } from "./schemas.js";
import type * as Api from "openai/resources/chat/completions";

type Body = Api.ChatCompletionCreateParamsStreaming;

/** The fields that some servers refuse and Tiller can do without, each with the words of a refusal. */
const dispensable = [
  ["max_tokens", /max_completion_tokens.{0,3} instead/i],
  ["stream_options", /stream_options/i],
  ["response_format", /response.format|schema|structured.output|grammar/i],
] as const;
/** How a server refuses to be sent back a field of its own. */
const UNWANTED = /unsupported|unknown|unrecognized|unexpected|not (permitted|allowed|supported)/i;
const standardFields = ["role", "content", "tool_calls", "id", "type", "function"];

export function chatProtocol(target: Target): Protocol<Body> {
  const refused = new Set<string>();
  let ignoresSchemas = false;
  return {
    body: (request) => body(target, request, refused, ignoresSchemas),
    async send(params, wire) {
      const { OpenAiClient } = await import("./openai-client.js");
      const client = new OpenAiClient(target.endpoint, wire);
      const stream = await client.chat.completions.create(params, { signal: wire.signal });
      const received = await receiveChat(target, stream);
      const isOllama = target.endpoint.provider === "ollama";
      return { ...received, windowTokens: isOllama ? await loadedWindow(target, wire) : null };
    },
    // A server may ignore `response_format` without a word. From then on the schema is in the text too.
    schemaIgnored() {
      ignoresSchemas = true;
    },
    adapt(sent, complaint) {
      const field =
        opaqueFieldsIn(sent).find(
          (name) => complaint.split(/\W/).includes(name) && UNWANTED.test(complaint),
        ) ?? dispensable.find(([name, words]) => name in sent && words.test(complaint))?.[0];
      if (!field) return null;
      refused.add(field);
      return passing(sentence("models.fieldDropped", { name: modelName(target), field }), 0);
    },
  };
}

function opaqueFieldsIn({ messages: sent }: Body): string[] {
  return sent
    .flatMap((message) => (message.role === "assistant" ? [message, ...(message.tool_calls ?? [])] : []))
    .flatMap((fields) => Object.keys(fields))
    .filter((name) => !standardFields.includes(name));
}

function body(target: Target, request: ModelRequest, refused: Set<string>, ignoresSchemas: boolean): Body {
  const { turns, tools, output } = request;
  const format = output && {
    name: formatName(output.name),
    strict: true,
    schema: openAiSchema(output.schema),
  };
  // A server that enforces a schema with a grammar leaves the model no way to call a tool.
  const enforced = format && tools.length === 0 && !refused.has("response_format");
  const system =
    output && (!enforced || ignoresSchemas) ? withSchema(request.system, output.schema) : request.system;
  return {
    model: target.id,
    stream: true,
    ...(!refused.has("stream_options") && { stream_options: { include_usage: true } }),
    // The older name comes first: a server that does not know the newer one ignores it, and has no cap.
    [refused.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: request.maxOutputTokens,
    messages: [
      { role: "system", content: system },
      ...turns.flatMap((turn) => messages(target, turn, refused)),
    ],
    ...(tools.length > 0 && { tools: tools.map(tool) }),
    ...(enforced && { response_format: { type: "json_schema", json_schema: format } }),
    ...(target.effort && { reasoning_effort: target.effort }),
    ...(target.temperature !== undefined && { temperature: target.temperature }),
  };
}

function tool({ name, description, schema }: ModelRequest["tools"][number]): Api.ChatCompletionTool {
  return { type: "function", function: { name, description, parameters: schema } };
}

function messages(target: Target, turn: Turn, refused: Set<string>): Api.ChatCompletionMessageParam[] {
  switch (turn.from) {
    case "user":
      return [{ role: "user", content: content(turn.parts) }];
    case "model":
      return [assistant(turn, (ownContent(target, turn) ?? {}) as Opaque, refused)];
    case "tools":
      return turn.results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output }));
  }
}

/** Plain text goes as a string, because servers without vision may take nothing else. */
function content(parts: Part[]): string | Api.ChatCompletionContentPart[] {
  if (parts.every((part) => part.type === "text")) return parts.map((part) => part.text).join("\n\n");
  return parts.map((part) =>
    part.type === "text"
      ? { type: "text", text: part.text }
      : { type: "image_url", image_url: { url: `data:${part.mediaType};base64,${part.base64}` } },
  );
}

function assistant(
  { text, toolCalls }: AssistantTurn,
  { tool_calls: ofCalls = [], ...ofMessage }: Opaque,
  refused: Set<string>,
): Api.ChatCompletionAssistantMessageParam {
  const wanted = (fields: object = {}): object =>
    Object.fromEntries(Object.entries(fields).filter(([name]) => !refused.has(name)));
  const tool_calls = toolCalls.map(({ id, name, input }, i) => ({
    ...wanted(ofCalls[i]),
    id,
    type: "function" as const,
    function: { name, arguments: sendableInput(input) },
  }));
  return {
    role: "assistant",
    content: text,
    ...wanted(ofMessage),
    ...(tool_calls.length > 0 && { tool_calls }),
  };
}
