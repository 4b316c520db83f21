import type { ModelRequest, Usage } from "./model.js";
import { bytesOf, LIKELY_BYTES_PER_TOKEN, lastCount, promptTokensOf, textsOf } from "./prompt-size.js";
import type { Target } from "./protocol.js";

/** No server cuts a prompt to less, so a smaller count is a server that does not count. */
const SMALLEST_CUT_TOKENS = 1_000;
/** Tokenizers split text into such pieces first, and then make at least one token of each. */
const PIECE = /[^\r\n\p{L}\p{N}]?[\p{L}\p{M}']+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;

const piecesOf = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + (text.match(PIECE)?.length ?? 0), 0);

/** Low enough for any tokenizer, and for a gateway that only divides the bytes by four. */
const fewestTokens = (texts: string[]): number => 0.9 * Math.min(piecesOf(texts), bytesOf(texts) / 4);

const likelyTokens = (texts: string[]): number =>
  Math.max(piecesOf(texts), bytesOf(texts) / LIKELY_BYTES_PER_TOKEN);

/**
 * Some servers drop the oldest messages of a prompt that is too long, and answer as if all were well.
 * If this one may have, gives how many tokens it is known to take. `windowTokens` is the server's own word.
 */
export function cutTo(
  target: Target,
  request: ModelRequest,
  usage: Usage | null,
  windowTokens: number | null,
): number | null {
  const count = lastCount(target, request.turns);
  const all = [request.system, ...request.turns.flatMap(textsOf)];
  const before = count ? promptTokensOf(count.usage) : 0;
  const added = count?.since.flatMap(textsOf);
  const read = usage ? promptTokensOf(usage) : 0;

  if (windowTokens !== null) {
    const sent = before + likelyTokens(added ?? [...all, JSON.stringify(request.tools)]);
    // A window that fills while the model writes loses its oldest tokens too.
    if (Math.max(sent, read + (usage?.outputTokens ?? 0)) > windowTokens) return windowTokens;
  }
  // After a person's message a template may leave out earlier reasoning, so only a tool loop must grow.
  const grows = added && count?.since.every((turn) => turn.from !== "user");
  const fewest = Math.max(fewestTokens(all), grows ? before + fewestTokens(added) : 0);
  const isCut = read >= SMALLEST_CUT_TOKENS && read < fewest - SMALLEST_CUT_TOKENS / 10;
  return isCut ? (windowTokens ?? Math.max(read, before)) : null;
}
