import { grouped } from "./grammar.js";

export interface Amount {
  microUsd: number;
  unpricedTokens: number;
}

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const tokens = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

function dollarText({ microUsd }: Amount): string {
  return microUsd > 0 && microUsd < 5000 ? "under $0.01" : dollars.format(microUsd / 1e6);
}

export const amounts = {
  /** A budget has both dollars and tokens. Given what is `inUse`, only the units in use are shown. */
  spend: (spend: Amount, inUse: Amount = spend): string => {
    const parts: string[] = [];
    if (inUse.microUsd > 0) parts.push(dollarText(spend));
    if (inUse.unpricedTokens > 0) parts.push(`${tokens.format(spend.unpricedTokens)} tokens`);
    return parts.join(" and ") || "nothing";
  },

  /** For reports. Tokens without a known price are named apart, so that they never read as free. */
  exact: ({ microUsd, unpricedTokens }: Amount): string => {
    const cents = microUsd === 0 || microUsd >= 100_000;
    const usd =
      microUsd > 0 && microUsd < 100 ? "under $0.0001" : `$${(microUsd / 1e6).toFixed(cents ? 2 : 4)}`;
    if (unpricedTokens === 0) return usd;
    const unpriced = grouped(unpricedTokens, "unpriced token");
    return microUsd === 0 ? unpriced : `${usd} + ${unpriced}`;
  },

  duration: (ms: number): string => {
    if (ms < 1000) return `${Math.round(ms)} ms`;
    if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
    return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
  },
};
