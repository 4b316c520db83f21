import { z } from "zod";
import { plus, Spend, times } from "./spend.js";

/** What a model call is taken to cost if its bill never comes: its input, and output for as long as it ran. */
export const Meter = z.object({ input: Spend, perSecond: Spend });
export type Meter = z.infer<typeof Meter>;

/** What the core is told of a model call, besides its worst case. */
export interface CallCosts {
  /** Its worst case with the smallest allowance for output that is worth starting. */
  least: Spend;
  meter: Meter;
}

export function meteredCost({ input, perSecond }: Meter, ranMs: number): Spend {
  return plus(input, times(perSecond, Math.max(0, ranMs) / 1000));
}
