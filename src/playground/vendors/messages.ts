import { randomUUID } from "node:crypto";
import {
  type Accepted,
  type Completion,
  type Dialect,
  deltas,
  Rejection,
  type StreamEvent,
} from "./dialect.js";
import { readMessages } from "./messages-request.js";

const SPEND_CAP = "enforced_spend_limit_reached";

const errorTypes: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Anthropic Messages. Every reply begins with a signed thinking block, as a current model's may. */
export const messages: Dialect = {
  protocol: "messages",
  accept(json) {
    const request = readMessages(json);
    return { ...request, render: (completion) => render(request.call.model, request.signature, completion) };
  },
  errorBody({ status, type, message }) {
    const usual = errorTypes[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
    const error =
      type === SPEND_CAP ? { type: usual, details: { error_code: type } } : { type: type ?? usual };
    return { type: "error", error: { ...error, message } };
  },
  overloadEvent: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
  spendCap: new Rejection("This workspace cannot make more requests this month.", 429, SPEND_CAP),
};

/** A content block whole, as a stream opens it, and the deltas that fill it. */
interface Block {
  whole: object;
  opening: object;
  deltas: object[];
}

function blocksOf(signature: string, { text, toolCalls }: Completion): Block[] {
  const thinking = {
    whole: { type: "thinking", thinking: "", signature },
    opening: { signature: "" },
    deltas: [{ type: "signature_delta", signature }],
  };
  const said = {
    whole: { type: "text", text, citations: null },
    opening: { text: "" },
    deltas: deltas(text).map((piece) => ({ type: "text_delta", text: piece })),
  };
  const calls = toolCalls.map(({ id, name, input }) => ({
    whole: { type: "tool_use", id, name, input: objectIn(input) },
    opening: { input: {} },
    deltas: deltas(JSON.stringify(objectIn(input))).map((piece) => ({
      type: "input_json_delta",
      partial_json: piece,
    })),
  }));
  return [thinking, ...(text ? [said] : []), ...calls];
}

/** This protocol has no way to carry tool input that is not JSON. */
function objectIn(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return {};
  }
}

function render(model: string, signature: string, completion: Completion): ReturnType<Accepted["render"]> {
  const blocks = blocksOf(signature, completion);
  const done = completion.toolCalls.length > 0 ? "tool_use" : "end_turn";
  const stop = {
    stop_reason: { done, cutOff: "max_tokens", refusal: "refusal" }[completion.ending],
    stop_sequence: null,
  };
  const usage = {
    input_tokens: completion.usage.inputTokens,
    cache_read_input_tokens: completion.usage.cacheReadTokens,
    cache_creation_input_tokens: completion.usage.cacheWriteTokens,
    output_tokens: completion.usage.outputTokens,
  };
  const head = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model };
  const opened = { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  const events: StreamEvent[] = [
    { type: "message_start", message: opened },
    { type: "ping" },
    ...blocks.flatMap((block, index) => [
      { type: "content_block_start", index, content_block: { ...block.whole, ...block.opening } },
      ...block.deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: stop, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
  return { body: { ...head, ...stop, content: blocks.map(({ whole }) => whole), usage }, events };
}
