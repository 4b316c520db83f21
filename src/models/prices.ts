import { z } from "zod";
import type { Spend } from "../core/kernel/spend.js";
import type { Usage } from "./model.js";

const Rate = z.number().nonnegative();

/** Dollars per million tokens, which is also millionths of a dollar per token. */
export const Price = z.strictObject({
  input: Rate,
  output: Rate,
  cacheRead: Rate.optional(),
  cacheWrite: Rate.optional(),
  /** A prompt of more than `aboveTokens` multiplies the rates of the whole call. */
  longPrompt: z
    .strictObject({
      aboveTokens: z.int().positive(),
      inputTimes: z.number().min(1),
      outputTimes: z.number().min(1),
    })
    .optional(),
});
export type Price = z.infer<typeof Price>;

const longGpt = { aboveTokens: 272_000, inputTimes: 2, outputTimes: 1.5 };
const longHaiku = { aboveTokens: 100_000, inputTimes: 5, outputTimes: 5 };

export const knownPrices: Record<string, Price> = {
  "anthropic:claude-opus-5-5": { input: 4, output: 20, cacheRead: 0.2 },
  "anthropic:claude-sonnet-5-5": { input: 2, output: 10, cacheRead: 0.2 },
  "anthropic:claude-haiku-5-5": { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: longHaiku },
  "openai:gpt-6.3-astra": { input: 8, output: 40, cacheRead: 0.4, longPrompt: longGpt },
  "openai:gpt-6.2-sol": { input: 2, output: 10, cacheRead: 0.1, longPrompt: longGpt },
  "openai:gpt-6.1-terra": { input: 1, output: 5, cacheRead: 0.1, longPrompt: longGpt },
  "openai:gpt-6-luna": { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: longGpt },
  "openai:text-embedding-3-small": { input: 0.02, output: 0 },
  "openai:text-embedding-3-large": { input: 0.13, output: 0 },
};

export const noUsage: Usage = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export function costOf(price: Price | undefined, usage: Usage): Spend {
  const promptTokens = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  if (!price) return { microUsd: 0, unpricedTokens: promptTokens + usage.outputTokens };

  const long = price.longPrompt && promptTokens > price.longPrompt.aboveTokens ? price.longPrompt : null;
  const prompt =
    usage.inputTokens * price.input +
    usage.cacheReadTokens * (price.cacheRead ?? price.input) +
    usage.cacheWriteTokens * (price.cacheWrite ?? price.input * 1.25);
  const output = usage.outputTokens * price.output;
  const microUsd = prompt * (long?.inputTimes ?? 1) + output * (long?.outputTimes ?? 1);
  return { microUsd: Math.ceil(microUsd), unpricedTokens: 0 };
}

/** The cost if the prompt is billed at whichever of its three rates is dearest, besides a part known to be cached. */
export function mostCostOf(
  price: Price | undefined,
  promptTokens: number,
  outputTokens: number,
  cachedTokens = 0,
): Spend {
  const rest = { ...noUsage, cacheReadTokens: cachedTokens, outputTokens };
  return (["inputTokens", "cacheReadTokens", "cacheWriteTokens"] as const)
    .map((kind) => costOf(price, { ...rest, [kind]: rest[kind] + promptTokens }))
    .reduce((dearest, cost) => (cost.microUsd > dearest.microUsd ? cost : dearest));
}
