import type { AssistantTurn, ModelRequest, Turn, Usage } from "./model.js";
import { ownContent, type Target } from "./protocol.js";
import { openAiSchema } from "./schemas.js";

/** Room for the text that vendors add, unseen, to explain tools and schemas to the model. */
const HIDDEN_PROMPT_TOKENS = 2_000;
/** Vendors scale an image down before they count it, so its cost has a ceiling whatever its size. */
const MOST_IMAGE_TOKENS = 16_384;
const LIKELY_IMAGE_TOKENS = 5_000;
/** Room for the markers and the id around each message and tool result. */
const FRAME_TOKENS = 100;
/** English has about four bytes to a token, and Chinese three. */
export const LIKELY_BYTES_PER_TOKEN = 3;
/** How long both vendors keep a prompt in their caches. */
const CACHE_MS = 5 * 60_000;

export interface PromptSize {
  /** A bound: no token is shorter than a byte. */
  mostTokens: number;
  /** An estimate on the high side. */
  likelyTokens: number;
  /** How many of those the vendor should still have in its cache. */
  cachedTokens: number;
}

export const promptTokensOf = ({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number =>
  inputTokens + cacheReadTokens + cacheWriteTokens;

export function textsOf(turn: Turn): string[] {
  if (turn.from === "user") return turn.parts.map((part) => (part.type === "text" ? part.text : ""));
  if (turn.from === "tools") return turn.results.map(({ output }) => output);
  return [turn.text, ...turn.toolCalls.map(({ name, input }) => name + input)];
}

export const bytesOf = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);

/** The vendor's own count of the request that led to this model's last turn, and that turn with those after it. */
export function lastCount(
  target: Target,
  turns: Turn[],
): (NonNullable<AssistantTurn["counted"]> & { since: Turn[] }) | null {
  const at = turns.findLastIndex((turn) => turn.from === "model");
  const turn = turns[at];
  if (turn?.from !== "model" || !turn.counted || ownContent(target, turn) === undefined) return null;
  return { ...turn.counted, since: turns.slice(at) };
}

/** `body` is the request as it is sent, and is built only if the vendor has counted none of it. */
export function promptSize(target: Target, request: ModelRequest, body: () => unknown): PromptSize {
  const count = lastCount(target, request.turns);
  const turns = count?.since ?? request.turns;
  const images = turns
    .flatMap((turn) => (turn.from === "user" ? turn.parts : []))
    .filter((part) => part.type === "image");
  const most = images.length * MOST_IMAGE_TOKENS + HIDDEN_PROMPT_TOKENS;
  const likely = images.length * LIKELY_IMAGE_TOKENS;
  if (!count) {
    const bytes = bytesOf([JSON.stringify(body())]) - bytesOf(images.map(({ base64 }) => base64));
    return {
      mostTokens: most + bytes,
      likelyTokens: likely + Math.ceil(bytes / LIKELY_BYTES_PER_TOKEN),
      cachedTokens: 0,
    };
  }

  const { usage, atMs } = count;
  // The last answer's reasoning is sent back, and only the count of its output says how long that is.
  const counted = promptTokensOf(usage) + usage.outputTokens;
  const texts = turns.flatMap(textsOf);
  // The schema may since have been added to the system text.
  const schema = request.output ? JSON.stringify(openAiSchema(request.output.schema)) : "";
  const added = bytesOf(turns.slice(1).flatMap(textsOf));
  return {
    mostTokens: most + counted + bytesOf([...texts, schema]) + texts.length * FRAME_TOKENS,
    likelyTokens: likely + counted + Math.ceil(added / LIKELY_BYTES_PER_TOKEN),
    cachedTokens: Date.now() - atMs < CACHE_MS ? usage.cacheReadTokens + usage.cacheWriteTokens : 0,
  };
}
