import type { Loop } from "../kernel/effect.js";

/** Both count the failures of one call, with the same input, since the files last changed. */
const failuresToBar = 2;
const failuresToStop = 4;
const rememberedFailures = 24;
const warnedTurns = 3;

export function withFailures(earlier: string[], failedCalls: string[]): string[] {
  return [...earlier, ...failedCalls].slice(-rememberedFailures);
}

function failedAtLeast({ failedCalls }: Loop, times: number): string[] {
  return [...new Set(failedCalls)].filter(
    (call) => failedCalls.filter((other) => other === call).length >= times,
  );
}

/** Calls that are answered with a refusal instead of being run. That counts as another failure. */
export function barredCalls(loop: Loop): string[] {
  return failedAtLeast(loop, failuresToBar);
}

/** A call that the model keeps making although it is barred. Each try costs the whole conversation. */
export function repeatedCall(loop: Loop): string | undefined {
  return failedAtLeast(loop, failuresToStop)[0];
}

/** How many turns the model has after this one, once that is few enough for it to be told; else null. */
export function turnsToWarnOf({ turn }: Loop, maxTurns: number): number | null {
  const left = maxTurns - turn;
  return left > 0 && left <= warnedTurns ? left : null;
}
