import type { Meter } from "../core/kernel/meter.js";
import { fits, type Spend } from "../core/kernel/spend.js";
import type { ModelRequest, Quote } from "./model.js";
import { costOf, mostCostOf, noUsage, type Price } from "./prices.js";
import type { PromptSize } from "./prompt-size.js";

/** Above what the vendors' large models write, reasoning included. */
const OUTPUT_TOKENS_PER_SECOND = 200;

export function quoteOf(price: Price | undefined, size: PromptSize, request: ModelRequest): Quote {
  const worstCase = (outputTokens: number): Spend => mostCostOf(price, size.mostTokens, outputTokens);
  return {
    worstCase,
    meter: meterOf(price, size),
    outputWithin(reserved) {
      let [fitting, most] = [1, request.maxOutputTokens];
      while (fitting < most) {
        const middle = Math.ceil((fitting + most) / 2);
        if (fits(worstCase(middle), reserved)) fitting = middle;
        else most = middle - 1;
      }
      return fitting;
    },
  };
}

function meterOf(price: Price | undefined, { likelyTokens, cachedTokens }: PromptSize): Meter {
  const fresh = likelyTokens - cachedTokens;
  return {
    input: mostCostOf(price, fresh, 0, cachedTokens),
    perSecond: costOf(price, { ...noUsage, outputTokens: OUTPUT_TOKENS_PER_SECOND }),
  };
}
