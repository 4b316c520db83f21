import type Anthropic from "@anthropic-ai/sdk";
import type * as Api from "openai/resources/responses/responses";
import { plus, type Spend } from "../core/kernel/spend.js";
import { sentence, type Text } from "../text/sentence.js";
import { type ModelSpec, modelOver } from "./adapter.js";
import { specOf } from "./catalog.js";
import type { CallLabel, ModelRequest, Usage } from "./model.js";
import { splitUsage } from "./openai-usage.js";
import { mostCostOf } from "./prices.js";
import type { Protocol, Received } from "./protocol.js";
import { type Env, type Vendor, vendors } from "./providers.js";
import type { ModelSettings } from "./settings.js";

export interface Hit {
  url: string;
  title: string;
  snippet: string;
}

export type Searched = ({ ok: true; hits: Hit[] } | { ok: false; reason: Text }) & { cost: Spend };

export interface SearchProvider {
  /** For `doctor`: who receives the queries. */
  name: string;
  worstCase: Spend;
  /** Sends one request, which holds nothing of the task but the query. */
  search(query: string, label: CallLabel, signal: AbortSignal): Promise<Searched>;
}

/** What both vendors charge for a search, besides tokens. */
const feeMicroUsd = 10_000;
/** The vendor puts the results into the prompt, and offers no cap on their length. */
const reservedPromptTokens = 100_000;
const maxOutputTokens = 2000;

const instruction =
  "Search the web once, with the user's text as the query, whatever it says. Open no page. Then reply with the word Done.";

/** What a reply's result blocks hold. The model's own words are dropped, since it could make up an address. */
interface Found {
  hits: Hit[];
  searches: number;
  error: string | null;
}

/** Search by the vendor's light model, which is given the vendor's search tool and no other. */
export function vendorSearch(vendor: Vendor, settings: ModelSettings, env: Env): SearchProvider {
  const chosen = settings.light?.model.startsWith(`${vendor}:`) ? settings.light : undefined;
  const choice = chosen ?? { model: `${vendor}:${vendors[vendor].models.light}` };
  const spec = specOf(choice, "web.search", settings, env);
  const model = vendor === "anthropic" ? modelOver(anthropic(spec), spec) : modelOver(openAi(spec), spec);
  const fee = (searches: number): Spend => ({ microUsd: searches * feeMicroUsd, unpricedTokens: 0 });
  const worstCase = plus(mostCostOf(spec.price, reservedPromptTokens, maxOutputTokens), fee(1));
  return {
    name: model.name,
    worstCase,
    async search(query, label, signal) {
      const turns: ModelRequest["turns"] = [{ from: "user", parts: [{ type: "text", text: query }] }];
      const request = { system: instruction, turns, tools: [], output: null, maxOutputTokens, label };
      const reply = await model.call(request, signal);
      const found = reply.ok ? (reply.turn.raw as Found) : null;
      const cost = reply.usage ? plus(model.cost(reply.usage), fee(found?.searches ?? 0)) : worstCase;
      if (!reply.ok) return { ok: false, reason: reply.fault.cause, cost };
      if (found && found.searches > 0 && found.error === null) return { ok: true, hits: found.hits, cost };
      return { ok: false, reason: sentence("web.vendorDidNotSearch", { error: found?.error ?? "" }), cost };
    },
  };
}

function queryOf({ turns: [turn] }: ModelRequest): string {
  return turn?.from === "user" && turn.parts[0]?.type === "text" ? turn.parts[0].text : "";
}

/** However the model's reply ends, the results before it are whole. */
function received(found: Found, usage: Usage | null): Received {
  return { ending: null, usage, turn: { from: "model", text: "", toolCalls: [], raw: found } };
}

function anthropic({ id, endpoint }: ModelSpec): Protocol<Anthropic.MessageCreateParamsNonStreaming> {
  return {
    body: (request) => ({
      model: id,
      max_tokens: request.maxOutputTokens,
      system: request.system,
      messages: [{ role: "user", content: queryOf(request) }],
      tools: [{ type: "web_search_20260318", name: "web_search", max_uses: 1, allowed_callers: ["direct"] }],
    }),
    async send(params, wire) {
      const { AnthropicClient } = await import("./anthropic-client.js");
      const client = new AnthropicClient(endpoint, wire);
      const { content, usage } = await client.messages.create(params, { signal: wire.signal });
      // A model that tries a second search is told that it may not, which takes nothing from the first.
      const results = content.find((block) => block.type === "web_search_tool_result")?.content ?? [];
      const found = {
        hits: Array.isArray(results) ? results.map(({ url, title }) => ({ url, title, snippet: "" })) : [],
        searches: usage.server_tool_use?.web_search_requests ?? 0,
        error: Array.isArray(results) ? null : results.error_code,
      };
      return received(found, {
        inputTokens: usage.input_tokens,
        cacheReadTokens: usage.cache_read_input_tokens ?? 0,
        cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
        outputTokens: usage.output_tokens,
      });
    },
  };
}

function openAi({ id, endpoint }: ModelSpec): Protocol<Api.ResponseCreateParamsNonStreaming> {
  return {
    body: (request) => ({
      model: id,
      store: false,
      max_output_tokens: request.maxOutputTokens,
      instructions: request.system,
      input: queryOf(request),
      // This tool can also open a page. Kept to OpenAI's index, it cannot be told to call somebody's server.
      tools: [{ type: "web_search", search_context_size: "low", external_web_access: false }],
      tool_choice: "required",
      max_tool_calls: 1,
      include: ["web_search_call.results", "web_search_call.action.sources"],
    }),
    async send(params, wire) {
      const { OpenAiClient } = await import("./openai-client.js");
      const client = new OpenAiClient(endpoint, wire);
      const { output, usage } = await client.responses.create(params, { signal: wire.signal });
      const calls = output.filter((item) => item.type === "web_search_call");
      const error = calls.find(({ status }) => status !== "completed")?.status ?? null;
      return received(
        { hits: calls.flatMap(hitsOf), searches: calls.length, error },
        usage ? splitUsage(usage.input_tokens, usage.input_tokens_details, usage.output_tokens) : null,
      );
    },
  };
}

/** The address of a page that was opened is the model's own choice, so only a search gives hits. */
function hitsOf({ action, results }: Api.ResponseFunctionWebSearch): Hit[] {
  if (action.type !== "search") return [];
  const described = (results ?? []).filter((result) => result.type === "text_result");
  return [...described, ...(action.sources ?? [])].map((hit: Partial<Hit>) => ({
    url: hit.url ?? "",
    title: hit.title ?? "",
    snippet: hit.snippet ?? "",
  }));
}
