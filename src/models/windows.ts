import { knownPrices } from "./prices.js";

const published: Record<string, number> = {
  "anthropic:claude-opus-5-5": 1_000_000,
  "anthropic:claude-sonnet-5-5": 1_000_000,
};
/** No current Claude model has less. */
const leastForAnthropic = 200_000;

/**
 * How many tokens of prompt and answer a model is known to take, or null. Where the figure itself is
 * not at hand this is a safe floor: a vendor that prices prompts above some size takes that size.
 */
export function knownWindow(name: string): number | null {
  if (name.startsWith("anthropic:")) return published[name] ?? leastForAnthropic;
  return knownPrices[name]?.longPrompt?.aboveTokens ?? null;
}
