import { createHash } from "node:crypto";
import { APIError } from "openai/core/error";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import type * as Api from "openai/resources/responses/responses";
import { sentence } from "../text/sentence.js";
import { passing } from "./faults.js";
import type { AssistantTurn, ModelRequest, Part, Turn } from "./model.js";
import { splitUsage } from "./openai-usage.js";
import {
  type Ending,
  modelName,
  ownContent,
  partsToCache,
  type Protocol,
  type Received,
  rawContent,
  type Target,
} from "./protocol.js";
import { formatName, openAiSchema, withSchema } from "./schemas.js";

type Body = Api.ResponseCreateParamsStreaming;

/** From GPT-5.6 on, a prefix is cached only where it is marked. Older models cache unasked and take no marks. */
const TAKES_CACHE_MARKS = /^gpt-(5\.[6-9]|[6-9])/;

/** Other servers speak this protocol too, but may ignore the schema, and call an answer that they cut complete. */
const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d)/;

const endings: Record<string, Ending> = { max_output_tokens: "cutOff", content_filter: "refused" };

export function responsesProtocol(target: Target): Protocol<Body> {
  let reasons = true;
  return {
    body: (request) => body(target, request, reasons),
    adapt(sent, complaint) {
      if (!sent.include || !/encrypted.content.*not supported|['"`]include['"`]/i.test(complaint))
        return null;
      reasons = false;
      return passing(sentence("models.fieldDropped", { name: modelName(target), field: "include" }), 0);
    },
    async send(params, wire) {
      const { OpenAiClient } = await import("./openai-client.js");
      const client = new OpenAiClient(target.endpoint, wire);
      for await (const event of await client.responses.create(params, { signal: wire.signal })) {
        if (event.type === "response.completed" || event.type === "response.incomplete") {
          return receive(target, params, event.response);
        }
        if (event.type === "response.failed" || event.type === "error") {
          const error = event.type === "error" ? event : (event.response.error ?? undefined);
          throw new APIError(undefined, error, "the response failed", undefined);
        }
      }
      throw new Error("the stream ended early");
    },
  };
}

function body(target: Target, request: ModelRequest, reasons: boolean): Body {
  const { turns, tools, output } = request;
  const system =
    output && !OPENAI_MODEL.test(target.id) ? withSchema(request.system, output.schema) : request.system;
  const guidance: Part = { type: "text", text: system };
  const marked = TAKES_CACHE_MARKS.test(target.id) ? [guidance, ...partsToCache(turns)] : [];
  return {
    model: target.id,
    stream: true,
    store: false,
    // OpenAI sends it unasked. Azure does not, and then refuses the next turn's reasoning item.
    ...(reasons && { include: ["reasoning.encrypted_content" as const] }),
    max_output_tokens: request.maxOutputTokens,
    // Calls with the same system text share a prefix, and the key steers them to the same cache.
    prompt_cache_key: createHash("sha256").update(system).digest("hex").slice(0, 32),
    // The implicit mark pays to cache the whole prompt, which only a tool loop reads again.
    ...(marked.length > 0 && tools.length === 0 && { prompt_cache_options: { mode: "explicit" } }),
    input: [
      { role: "developer", content: [content(guidance, marked)] },
      ...turns.flatMap((turn) => items(target, turn, marked)),
    ],
    ...(tools.length > 0 && { tools: tools.map(tool) }),
    ...(output && { text: { format: format(output) } }),
    ...(target.effort && { reasoning: { effort: target.effort } }),
    ...(target.temperature !== undefined && { temperature: target.temperature }),
  };
}

function tool({ name, description, schema, strict }: ModelRequest["tools"][number]): Api.FunctionTool {
  return { type: "function", name, description, strict, parameters: schema };
}

function format({ name, schema }: NonNullable<ModelRequest["output"]>): Api.ResponseFormatTextConfig {
  return { type: "json_schema", name: formatName(name), strict: true, schema: openAiSchema(schema) };
}

function items(target: Target, turn: Turn, marked: Part[]): Api.ResponseInputItem[] {
  switch (turn.from) {
    case "user":
      return [{ role: "user", content: turn.parts.map((part) => content(part, marked)) }];
    case "model":
      return (ownContent(target, turn) as Api.ResponseInputItem[] | undefined) ?? rebuilt(turn);
    case "tools":
      return turn.results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output }));
  }
}

function content(part: Part, marked: Part[]): Api.ResponseInputContent {
  if (part.type === "text") {
    const mark = marked.includes(part) && { prompt_cache_breakpoint: { mode: "explicit" as const } };
    return { type: "input_text", text: part.text, ...mark };
  }
  // Unlike "auto", "high" scales a large image down, which is what bounds its cost.
  return { type: "input_image", detail: "high", image_url: `data:${part.mediaType};base64,${part.base64}` };
}

function rebuilt({ text, toolCalls }: AssistantTurn): Api.ResponseInputItem[] {
  const calls = toolCalls.map(
    ({ id, name, input }): Api.ResponseInputItem => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: input,
    }),
  );
  return text ? [{ role: "assistant", content: text }, ...calls] : calls;
}

function endingOf(
  target: Target,
  sent: Body,
  { status, incomplete_details, usage }: Api.Response,
): Ending | null {
  if (status === "incomplete") {
    const reason = incomplete_details?.reason ?? "max_output_tokens";
    return endings[reason] ?? { unknown: reason };
  }
  const isFull = usage?.output_tokens === sent.max_output_tokens;
  return isFull && !OPENAI_MODEL.test(target.id) ? "cutOff" : null;
}

function receive(target: Target, sent: Body, response: Api.Response): Received {
  const { output, usage } = response;
  const messages = output.filter((item) => item.type === "message");
  const toolCalls = output
    .filter((item) => item.type === "function_call")
    .map((item) => ({ id: item.call_id, name: item.name, input: item.arguments }));
  // Commentary is the model's talk between tool calls. Joined to a final answer, it would break the JSON.
  const final = messages.filter((message) => message.phase !== "commentary");
  const parts = (final.length > 0 ? final : messages).flatMap((message) => message.content);
  const text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
  return {
    ending: parts.some((part) => part.type === "refusal") ? "refused" : endingOf(target, sent, response),
    turn: { from: "model", text, toolCalls, raw: rawContent(target, toResponseInputItems(output)) },
    usage: usage ? splitUsage(usage.input_tokens, usage.input_tokens_details, usage.output_tokens) : null,
  };
}
