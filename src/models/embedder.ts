import { nothing, type Spend } from "../core/kernel/spend.js";
import { say } from "../text/sentence.js";
import { faultOfFailure, isUnbilled, readFailure } from "./faults.js";
import { costOf, noUsage, type Price } from "./prices.js";
import { bytesOf } from "./prompt-size.js";
import { modelName, type Target } from "./protocol.js";
import { type TimeLimits, watch } from "./watch.js";

/** One vector for each text, in order, or a sentence for a person. */
export type Embedded = ({ ok: true; vectors: number[][] } | { ok: false; reason: string }) & { cost: Spend };

export interface Embedder {
  /** `provider:id`. Vectors from different embedders cannot be compared. */
  readonly name: string;
  worstCase(texts: string[]): Spend;
  /** Sends one request, and never throws. */
  embed(texts: string[], signal: AbortSignal): Promise<Embedded>;
}

/** For the markers that a model puts around each text. */
const FRAME_TOKENS = 8;

export function openEmbedder(target: Target, price: Price | undefined, limits: TimeLimits): Embedder {
  const name = modelName(target);
  const cost = (inputTokens: number): Spend => costOf(price, { ...noUsage, inputTokens });
  const worstCase = (texts: string[]): Spend => cost(bytesOf(texts) + texts.length * FRAME_TOKENS);
  return {
    name,
    worstCase,
    async embed(texts, signal) {
      if (signal.aborted) return { ok: false, reason: `The call to ${name} was stopped.`, cost: nothing };
      const timer = watch(limits, signal);
      try {
        const { OpenAiClient } = await import("./openai-client.js");
        const client = new OpenAiClient(target.endpoint, { ...timer, headers: {} });
        // Left to itself the SDK asks for base64, which not every server can send.
        const params = { model: target.id, input: texts, encoding_format: "float" as const };
        const { data, usage } = await client.embeddings.create(params, { signal: timer.signal });
        if (data.length !== texts.length) throw new Error(`${data.length} vectors for ${texts.length} texts`);
        return {
          ok: true,
          vectors: data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding),
          cost: usage?.prompt_tokens ? cost(usage.prompt_tokens) : worstCase(texts),
        };
      } catch (error) {
        const failure = readFailure(error);
        const { cause } = timer.expiry(name) ?? faultOfFailure(failure, target);
        return { ok: false, reason: say(cause), cost: isUnbilled(failure) ? nothing : worstCase(texts) };
      } finally {
        timer.stop();
      }
    },
  };
}
