import { z } from "zod";

/** Money in millionths of a dollar. A model without a known price is counted in tokens instead. */
export const Spend = z.object({ microUsd: z.number(), unpricedTokens: z.number() });
export type Spend = z.infer<typeof Spend>;

export const nothing: Spend = { microUsd: 0, unpricedTokens: 0 };

function combine(a: Spend, b: Spend, by: (a: number, b: number) => number): Spend {
  return { microUsd: by(a.microUsd, b.microUsd), unpricedTokens: by(a.unpricedTokens, b.unpricedTokens) };
}

export const plus = (a: Spend, b: Spend): Spend => combine(a, b, (x, y) => x + y);
export const minus = (a: Spend, b: Spend): Spend => combine(a, b, (x, y) => x - y);
export const atLeast = (a: Spend, floor: Spend): Spend => combine(a, floor, Math.max);
export const atMost = (a: Spend, ceiling: Spend): Spend => combine(a, ceiling, Math.min);
export const times = (a: Spend, factor: number): Spend => combine(a, a, (x) => Math.ceil(x * factor));

export function fits(a: Spend, limit: Spend): boolean {
  return a.microUsd <= limit.microUsd && a.unpricedTokens <= limit.unpricedTokens;
}
