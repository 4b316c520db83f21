interface Amount {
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
};
