import type { Spend } from "../core/kernel/spend.js";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Tokens without a known price are named apart, so that they never read as free. */
export function spendText({ microUsd, unpricedTokens }: Spend): string {
  const cents = microUsd === 0 || microUsd >= 100_000;
  const usd =
    microUsd > 0 && microUsd < 100 ? "under $0.0001" : `$${(microUsd / 1e6).toFixed(cents ? 2 : 4)}`;
  if (unpricedTokens === 0) return usd;
  const tokens = counted(unpricedTokens, "unpriced token");
  return microUsd === 0 ? tokens : `${usd} + ${tokens}`;
}

export function durationText(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
