import { z } from "zod";
import type { ToolCall, Usage } from "./model.js";
import { splitUsage } from "./openai-usage.js";
import { type Ending, type Received, rawContent, type Target } from "./protocol.js";
import { withoutThinking } from "./thinking.js";

const Count = z.number().nullish();
const Words = z.string().nullish();

const CallPiece = z.looseObject({
  index: Count,
  id: Words,
  function: z
    .object({ name: Words, arguments: z.union([z.string(), z.record(z.string(), z.unknown())]).nullish() })
    .nullish(),
});
type CallPiece = z.infer<typeof CallPiece>;

const Delta = z.looseObject({
  content: z.union([z.string(), z.array(z.object({ type: z.string(), text: Words }))]).nullish(),
  refusal: Words,
  tool_calls: z.array(CallPiece).nullish(),
});

/** As loose as the servers that speak this protocol are, and no looser. */
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: Words })).nullish(),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      total_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish(),
    })
    .nullish(),
});

type Fields = Record<string, unknown>;

/** What a server gave that Tiller does not read, such as signed reasoning. It goes back with the turn. */
export type Opaque = Fields & { tool_calls?: Fields[] };

interface Gathered extends ToolCall {
  /** As the server gave it, which may be empty or used before. */
  givenId: string;
  opaque: Fields;
}

const endings: [RegExp, Ending | null][] = [
  [/^(stop|stop_sequence|end_turn|eos|eos_token|tool_calls|tool_use|function_call)$/i, null],
  [/^(length|max_tokens|model_length)$/i, "cutOff"],
  [/^(content_filter|safety|refusal)$/i, "refused"],
  [/^error$/i, "interrupted"],
];

/** Gathers a streamed completion. The SDK's own gatherer throws where compatible servers depart from OpenAI's format. */
export async function receiveChat(target: Target, chunks: AsyncIterable<unknown>): Promise<Received> {
  const calls: Gathered[] = [];
  const callAt = new Map<number, Gathered>();
  const opaque: Opaque = {};
  let text = "";
  let refused = false;
  let reason: string | null = null;
  let usage: Usage | null = null;

  for await (const json of chunks) {
    const chunk = readChunk(json);
    usage = usageOf(chunk) ?? usage;
    const choice = chunk.choices?.[0];
    reason = choice?.finish_reason || reason;
    const { role: _, content, refusal, tool_calls, ...rest } = choice?.delta ?? {};
    text += Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
    refused ||= Boolean(refusal);
    merge(opaque, rest);
    for (const piece of tool_calls ?? []) addPiece(calls, callAt, piece);
  }

  if (calls.some((call) => Object.keys(call.opaque).length > 0))
    opaque.tool_calls = calls.map((call) => call.opaque);
  // A model that reasons inside its text expects to see that reasoning again.
  if (withoutThinking(text) !== text) opaque.content = text;
  const toolCalls = calls.map(({ id, name, input }) => ({ id, name, input: input || "{}" }));
  const ending = endingOf(reason);
  return {
    ending: refused ? "refused" : ending,
    turn: { from: "model", text, toolCalls, raw: rawContent(target, opaque) },
    // A running count from a stream that broke off is less than the bill.
    usage: ending === "interrupted" ? null : usage,
  };
}

function readChunk(json: unknown): z.infer<typeof Chunk> {
  const { data, error } = Chunk.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw new Error(
    `its stream is not Chat Completions, at ${z.core.toDotPath(issue?.path ?? []) || "the top"}`,
  );
}

function endingOf(reason: string | null): Ending | null {
  if (reason === null) return "interrupted";
  const known = endings.find(([words]) => words.test(reason));
  return known ? known[1] : { unknown: reason };
}

function usageOf({ usage }: z.infer<typeof Chunk>): Usage | null {
  if (!usage?.prompt_tokens || typeof usage.completion_tokens !== "number") return null;
  // Some servers bill reasoning as output, but count it only in the total.
  const output = Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens);
  return splitUsage(usage.prompt_tokens, usage.prompt_tokens_details, output);
}

function addPiece(calls: Gathered[], callAt: Map<number, Gathered>, piece: CallPiece): void {
  const { index, id, type: _, function: called, ...rest } = piece;
  const written = called?.arguments ?? "";
  const part = {
    id: id ?? "",
    name: called?.name ?? "",
    input: typeof written === "string" ? written : JSON.stringify(written),
  };
  let call = callAt.get(index ?? 0);
  if (!call || isAnother(call, part)) {
    const isFresh = part.id !== "" && calls.every((other) => other.id !== part.id);
    const name = part.name || (call?.name ?? "");
    call = { id: isFresh ? part.id : `call_${calls.length}`, givenId: part.id, name, input: "", opaque: {} };
    calls.push(call);
    callAt.set(index ?? 0, call);
  }
  call.name ||= part.name;
  call.input += part.input;
  merge(call.opaque, rest);
}

/** Some servers give every call the index 0, and some of those give no ids. */
function isAnother(call: Gathered, part: ToolCall): boolean {
  if (part.id && part.id !== call.givenId) return true;
  if (part.name && call.name && part.name !== call.name) return true;
  return /^\s*\{/.test(part.input) && isJson(call.input);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Prose arrives in pieces. Any other string, such as a format's name, is repeated whole. */
const STREAMED_TEXT = /^(reasoning|reasoning_content|reasoning_text|thinking|text|summary)$/;

function merge(into: Fields, fields: Fields): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value === null || key === "__proto__") continue;
    const had = Object.hasOwn(into, key) ? into[key] : undefined;
    if (Array.isArray(value)) into[key] = value.reduce(appendItem, Array.isArray(had) ? had : []);
    else if (isFields(had) && isFields(value)) merge(had, value);
    else if (typeof had === "string" && typeof value === "string")
      into[key] = STREAMED_TEXT.test(key) ? had + value : value || had;
    else into[key] = value;
  }
}

/** A block of reasoning is signed as a whole, so its pieces are joined. An encrypted block arrives whole. */
function appendItem(items: unknown[], item: unknown): unknown[] {
  const last = items.at(-1);
  const continues =
    isFields(last) &&
    isFields(item) &&
    last.type === item.type &&
    last.index === item.index &&
    ("text" in last || "summary" in last) &&
    !last.signature;
  if (continues) merge(last, item);
  else items.push(item);
  return items;
}
