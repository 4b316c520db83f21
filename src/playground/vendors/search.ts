import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Accepted, type Completion, type Dialect, need, parseBody } from "./dialect.js";

// Each vendor's own search tool, as its SDK describes it. The answer to such a call is what the search
// finds: a JSON list of hits, or `{"error": code}`. Any other text is a model that chose not to search.

const Hits = z.array(z.object({ url: z.string(), title: z.string() }));
const Outcome = z.union([Hits, z.object({ error: z.string() })]);
type Outcome = z.infer<typeof Outcome>;

const Searching = z.object({ tools: z.tuple([z.object({ type: z.string().startsWith("web_search") })]) });

const MessagesBody = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().min(1),
  system: z.string().default(""),
  messages: z.tuple([z.strictObject({ role: z.literal("user"), content: z.string().regex(/\S/) })]),
  tools: z.tuple([
    z.strictObject({
      type: z.enum(["web_search_20250305", "web_search_20260209", "web_search_20260318"]),
      name: z.literal("web_search"),
      max_uses: z.int().min(1).optional(),
      allowed_callers: z.array(z.string()).optional(),
    }),
  ]),
});

const ResponsesBody = z.strictObject({
  model: z.string().min(1),
  store: z.boolean().optional(),
  max_output_tokens: z.int().min(16),
  instructions: z.string().default(""),
  input: z.string(),
  tools: z.tuple([
    z.strictObject({
      type: z.literal("web_search"),
      search_context_size: z.enum(["low", "medium", "high"]).optional(),
      external_web_access: z.boolean().optional(),
    }),
  ]),
  tool_choice: z.enum(["auto", "required"]).optional(),
  max_tool_calls: z.int().min(1).optional(),
  include: z.array(z.enum(["web_search_call.results", "web_search_call.action.sources"])).default([]),
});

/** The dialect, and besides it a request whose one tool is the vendor's search. */
export function withSearch(dialect: Dialect): Dialect {
  const search = dialect.protocol === "messages" ? anthropicSearch : openAiSearch;
  return {
    ...dialect,
    accept: (json) => (Searching.safeParse(json).success ? search(json) : dialect.accept(json)),
  };
}

function accepted(
  call: { model: string; system: string; maxOutputTokens: number },
  query: string,
  render: (outcome: Outcome | null, completion: Completion) => unknown,
): Accepted {
  return {
    call: {
      ...call,
      turns: [{ from: "user", parts: [{ type: "text", text: query }] }],
      toolNames: ["web_search"],
      schema: null,
    },
    prompt: { segments: [{ content: [call.system, query], marked: false }], caching: "marked", lookback: 0 },
    stream: false,
    render(completion) {
      const outcome = /^[[{]/.test(completion.text) ? Outcome.parse(JSON.parse(completion.text)) : null;
      return { body: render(outcome, completion), events: [] };
    },
  };
}

function anthropicSearch(json: unknown): Accepted {
  const { model, system, max_tokens, messages, tools } = parseBody(MessagesBody, json);
  const [{ content: query }] = messages;
  const [{ type, allowed_callers }] = tools;
  need(
    !model.includes("haiku") || type === "web_search_20250305" || allowed_callers?.join() === "direct",
    "This model does not support programmatic tool calling: set allowed_callers to direct.",
  );
  return accepted({ model, system, maxOutputTokens: max_tokens }, query, (outcome, { text, usage }) => {
    const id = `srvtoolu_${randomUUID()}`;
    const results = Array.isArray(outcome)
      ? outcome.map((hit) => ({
          type: "web_search_result",
          ...hit,
          encrypted_content: "c2VhbGVk",
          page_age: null,
        }))
      : { type: "web_search_tool_result_error", error_code: outcome?.error };
    const search = [
      { type: "server_tool_use", id, name: "web_search", input: { query } },
      { type: "web_search_tool_result", tool_use_id: id, content: results },
    ];
    return {
      id: `msg_${randomUUID()}`,
      type: "message",
      role: "assistant",
      model,
      stop_reason: "end_turn",
      content: [...(outcome ? search : []), { type: "text", text: outcome ? "Done" : text }],
      usage: {
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        // A search that fails is not billed.
        server_tool_use: { web_search_requests: Array.isArray(outcome) ? 1 : 0 },
      },
    };
  });
}

function openAiSearch(json: unknown): Accepted {
  const { model, instructions, max_output_tokens, input: query, include } = parseBody(ResponsesBody, json);
  const call = { model, system: instructions, maxOutputTokens: max_output_tokens };
  return accepted(call, query, (outcome, { text, usage }) => {
    const hits = Array.isArray(outcome) ? outcome : [];
    const sources = hits.map(({ url }) => ({ type: "url", url }));
    const search = {
      type: "web_search_call",
      id: `ws_${randomUUID()}`,
      status: Array.isArray(outcome) ? "completed" : "failed",
      action: {
        type: "search",
        query,
        ...(include.includes("web_search_call.action.sources") && { sources }),
      },
      ...(include.includes("web_search_call.results") && {
        results: hits.map((hit) => ({ type: "text_result", ...hit })),
      }),
    };
    const content = [{ type: "output_text", text: outcome ? "Done" : text, annotations: [] }];
    const message = {
      type: "message",
      id: `msg_${randomUUID()}`,
      role: "assistant",
      status: "completed",
      content,
    };
    return {
      id: `resp_${randomUUID()}`,
      object: "response",
      model,
      status: "completed",
      output: [...(outcome ? [search] : []), message],
      usage: {
        input_tokens: usage.inputTokens,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: usage.outputTokens,
      },
    };
  });
}
