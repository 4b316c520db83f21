import { randomUUID } from "node:crypto";
import { type Accepted, type Completion, type Dialect, deltas } from "./dialect.js";
import { openAiErrors, REFUSAL } from "./openai-common.js";
import { readResponses, sealed } from "./responses-request.js";

/** OpenAI Responses. Every reply begins with an encrypted reasoning item, as a current model's does. */
export const responses: Dialect = {
  protocol: "responses",
  ...openAiErrors,
  accept(json) {
    const request = readResponses(json);
    return { ...request, render: (completion) => render(request.call.model, completion) };
  },
  overloadEvent: {
    type: "response.failed",
    response: { status: "failed", error: { code: "server_error", message: "The server is overloaded." } },
  },
};

/** An output item whole, as a stream opens it, and the events that fill it. */
interface Item {
  whole: { id: string } & Record<string, unknown>;
  opening: object;
  events: object[];
}

function message({ text, toolCalls, ending }: Completion): Item {
  const [part, field, said] =
    ending === "refusal"
      ? [{ type: "refusal" }, "refusal", text || REFUSAL]
      : [{ type: "output_text", annotations: [] }, "text", text];
  const phase = toolCalls.length > 0 ? "commentary" : "final_answer";
  const whole = { ...part, [field]: said };
  return {
    whole: {
      type: "message",
      id: `msg_${randomUUID()}`,
      role: "assistant",
      status: "completed",
      phase,
      content: [whole],
    },
    opening: { status: "in_progress", content: [] },
    events: [
      { type: "response.content_part.added", part: { ...part, [field]: "" } },
      ...deltas(said).map((delta) => ({ type: `response.${part.type}.delta`, delta })),
      { type: `response.${part.type}.done`, [field]: said },
      { type: "response.content_part.done", part: whole },
    ].map((event) => ({ ...event, content_index: 0 })),
  };
}

function itemsOf(completion: Completion): Item[] {
  const id = `rs_${randomUUID()}`;
  const reasoning = { type: "reasoning", id, summary: [], encrypted_content: sealed(id) };
  const calls = completion.toolCalls.map(({ id: call_id, name, input }) => ({
    whole: {
      type: "function_call",
      id: `fc_${randomUUID()}`,
      call_id,
      name,
      arguments: input,
      status: "completed",
    },
    opening: { status: "in_progress", arguments: "" },
    events: [
      ...deltas(input).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      { type: "response.function_call_arguments.done", name, arguments: input },
    ],
  }));
  const speaks = completion.text !== "" || calls.length === 0;
  return [{ whole: reasoning, opening: {}, events: [] }, ...(speaks ? [message(completion)] : []), ...calls];
}

function render(model: string, completion: Completion): ReturnType<Accepted["render"]> {
  const items = itemsOf(completion);
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = completion.usage;
  const promptTokens = inputTokens + cacheReadTokens + cacheWriteTokens;
  const cutOff = completion.ending === "cutOff";
  const head = { id: `resp_${randomUUID()}`, object: "response", model, error: null };
  const body = {
    ...head,
    status: cutOff ? "incomplete" : "completed",
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output: items.map(({ whole }) => whole),
    usage: {
      input_tokens: promptTokens,
      input_tokens_details: { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens },
      output_tokens: outputTokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: promptTokens + outputTokens,
    },
  };
  const events = [
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    ...items.flatMap(({ whole, opening, events: filling }, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...whole, ...opening } },
      ...filling.map((event) => ({ ...event, output_index, item_id: whole.id })),
      { type: "response.output_item.done", output_index, item: whole },
    ]),
    { type: `response.${body.status}`, response: body },
  ];
  return { body, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}
