import { LRUCache } from "lru-cache";
import type { Embedder } from "../models/embedder.js";

const timeoutMs = 5000;
const textsPerRequest = 100;
const maxQueryLength = 2000;

/** Ids of the texts that are close in meaning to the query, best first. It rejects if the embedder does. */
export type VectorSearch = (texts: { id: string; text: string }[], query: string) => Promise<string[]>;

/** Vectors are kept in memory only, so a change of embedder or a deleted lesson leaves none in the store. */
export function vectorSearch(embedder: Embedder, minSimilarity: number): VectorSearch {
  const vectors = new LRUCache<string, Float32Array>({ max: 3000 });
  return async (texts, query) => {
    const asked = query.slice(0, maxQueryLength);
    const signal = AbortSignal.timeout(timeoutMs);
    const missing = [...new Set([asked, ...texts.map(({ text }) => text)])].filter(
      (text) => !vectors.get(text),
    );
    for (let start = 0; start < missing.length; start += textsPerRequest) {
      const batch = missing.slice(start, start + textsPerRequest);
      const made = await embedder.embed(batch, signal);
      for (const [i, text] of batch.entries()) vectors.set(text, unit(made[i] ?? []));
    }
    const target = vectors.get(asked);
    return texts
      .map(({ id, text }) => ({
        id,
        similarity: vectors.get(text)?.reduce((sum, x, i) => sum + x * (target?.[i] ?? 0), 0) ?? 0,
      }))
      .filter(({ similarity }) => similarity >= minSimilarity)
      .toSorted((a, b) => b.similarity - a.similarity)
      .map(({ id }) => id);
  };
}

function unit(vector: number[]): Float32Array {
  const length = Math.hypot(...vector);
  return Float32Array.from(vector, (x) => x / length);
}
