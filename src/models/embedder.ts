import { say } from "../text/sentence.js";
import { faultOfFailure, readFailure } from "./faults.js";
import { modelName, type Target } from "./protocol.js";
import { type TimeLimits, watch } from "./watch.js";

export interface Embedder {
  /** `provider:id`. Vectors from different embedders cannot be compared. */
  readonly name: string;
  /** One vector for each text, in order, from one request. Rejects with a sentence for a person. */
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
}

export function openEmbedder(target: Target, limits: TimeLimits): Embedder {
  const name = modelName(target);
  return {
    name,
    async embed(texts, signal) {
      signal.throwIfAborted();
      if (texts.length === 0) return [];
      const timer = watch(limits, signal);
      try {
        const { OpenAiClient } = await import("./openai-client.js");
        const client = new OpenAiClient(target.endpoint, { ...timer, headers: {} });
        // Left to itself the SDK asks for base64, which not every server can send.
        const params = { model: target.id, input: texts, encoding_format: "float" as const };
        const { data } = await client.embeddings.create(params, { signal: timer.signal });
        if (data.length !== texts.length) throw new Error(`${data.length} vectors for ${texts.length} texts`);
        return data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding);
      } catch (error) {
        throw new Error(say(timer.expiry(name) ?? faultOfFailure(readFailure(error), target).cause));
      } finally {
        timer.stop();
      }
    },
  };
}
