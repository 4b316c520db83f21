import { randomUUID } from "node:crypto";
import { type JsonSchemaSupport, readChat } from "./chat-request.js";
import { type Accepted, type Completion, type Dialect, deltas, type StreamEvent } from "./dialect.js";
import { openAiErrors, REFUSAL } from "./openai-common.js";

/** Chat Completions. */
export function chat(support: JsonSchemaSupport): Dialect {
  return {
    protocol: "chat",
    ...openAiErrors,
    accept(json) {
      const request = readChat(json, support);
      return {
        ...request,
        render: (completion) => render(request.call.model, request.streamsUsage, completion),
      };
    },
    overloadEvent: { error: { type: "server_error", message: "The server is overloaded." } },
  };
}

function render(
  model: string,
  streamsUsage: boolean,
  completion: Completion,
): ReturnType<Accepted["render"]> {
  const { text, toolCalls, ending } = completion;
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = completion.usage;
  const promptTokens = inputTokens + cacheReadTokens + cacheWriteTokens;
  const usage = {
    prompt_tokens: promptTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens },
    completion_tokens: outputTokens,
    total_tokens: promptTokens + outputTokens,
  };
  const [field, said] = ending === "refusal" ? ["refusal", text || REFUSAL] : ["content", text];
  const calls = toolCalls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: input },
  }));
  const finish_reason = { done: calls.length > 0 ? "tool_calls" : "stop", cutOff: "length", refusal: "stop" }[
    ending
  ];
  const message = {
    role: "assistant",
    content: null,
    [field]: said,
    ...(calls.length > 0 && { tool_calls: calls }),
  };

  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = { ...head, object: "chat.completion.chunk" };
  const pieces = [
    { role: "assistant" },
    ...deltas(said).map((piece) => ({ [field]: piece })),
    ...calls.flatMap((call, index) => [
      { tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] },
      ...deltas(call.function.arguments).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  const events: StreamEvent[] = [
    ...pieces.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(streamsUsage ? [{ ...chunk, choices: [], usage }] : []),
    "[DONE]",
  ];
  return {
    body: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events,
  };
}
