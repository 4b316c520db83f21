import { LRUCache } from "lru-cache";
import { nothing, plus, type Spend } from "../core/kernel/spend.js";
import type { Embedding } from "../jobs/context.js";
import type { Embedder } from "../models/embedder.js";

const timeoutMs = 5000;
const textsPerRequest = 100;
const maxQueryLength = 2000;

export interface VectorSearch {
  /** The requests that would make the vectors that are missing, or null if none is. */
  embedding(texts: string[], queries: string[], onFailure: (reason: string) => void): Embedding | null;
  /** Ids of the texts that are close in meaning to the query, best first. It uses only the vectors at hand. */
  closeTo(texts: { id: string; text: string }[], query: string): string[];
}

/** Vectors are kept in memory only, so a change of embedder or a deleted lesson leaves none in the store. */
export function vectorSearch(embedder: Embedder, minSimilarity: number): VectorSearch {
  const vectors = new LRUCache<string, Float32Array>({ max: 3000 });
  const asked = (query: string): string => query.slice(0, maxQueryLength);

  async function embed(
    missing: string[],
    signal: AbortSignal,
    onFailure: (reason: string) => void,
  ): Promise<Spend> {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
    let cost = nothing;
    for (let start = 0; start < missing.length; start += textsPerRequest) {
      const batch = missing.slice(start, start + textsPerRequest);
      const made = await embedder.embed(batch, deadline);
      cost = plus(cost, made.cost);
      if (!made.ok) {
        onFailure(made.reason);
        break;
      }
      for (const [i, text] of batch.entries()) vectors.set(text, unit(made.vectors[i] ?? []));
    }
    return cost;
  }

  return {
    embedding(texts, queries, onFailure) {
      const missing = [...new Set([...queries.map(asked), ...texts])].filter((text) => !vectors.get(text));
      if (missing.length === 0) return null;
      return { worstCase: embedder.worstCase(missing), run: (signal) => embed(missing, signal, onFailure) };
    },
    closeTo(texts, query) {
      const target = vectors.get(asked(query));
      if (!target) return [];
      return texts
        .map(({ id, text }) => ({
          id,
          similarity: vectors.get(text)?.reduce((sum, x, i) => sum + x * (target[i] ?? 0), 0) ?? 0,
        }))
        .filter(({ similarity }) => similarity >= minSimilarity)
        .toSorted((a, b) => b.similarity - a.similarity)
        .map(({ id }) => id);
    },
  };
}

function unit(vector: number[]): Float32Array {
  const length = Math.hypot(...vector);
  return Float32Array.from(vector, (x) => x / length);
}
