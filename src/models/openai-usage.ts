import type { Usage } from "./model.js";

type Count = number | null | undefined;
type Details = { cached_tokens?: Count; cache_write_tokens?: Count } | null | undefined;

/** Both OpenAI protocols count cached tokens inside the prompt's total. */
export function splitUsage(promptTokens: number, details: Details, outputTokens: number): Usage | null {
  // Some servers fill in zeros, or nothing, where they do not count. No real prompt is free.
  if (!(promptTokens > 0 && outputTokens >= 0)) return null;
  const cacheReadTokens = details?.cached_tokens ?? 0;
  const cacheWriteTokens = details?.cache_write_tokens ?? 0;
  const inputTokens = Math.max(0, promptTokens - cacheReadTokens - cacheWriteTokens);
  return { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
}
