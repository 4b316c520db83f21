import type { Result } from "../events.js";
import type { Decision } from "../kernel/decision.js";
import type { Effect, Loop } from "../kernel/effect.js";
import { handleFault } from "../kernel/retries.js";
import { carryOn } from "../kernel/scheduling.js";

/** After a server refuses a request for its size, the next is at most this share of it. */
const shareAfterRefusal = 0.75;
/** No prompt fits in less, which bounds how often a size can be refused. */
const smallestWindowTokens = 6000;
/** For the tools' and the answer's schemas, and what a vendor adds. */
const overheadTokens = 2000;
/** With less, a reasoning model is likely to be cut off, so a task asks for more budget instead. */
const smallestAllowanceTokens = 8000;

export interface Room {
  inputTokens: number;
  outputTokens: number;
}

/** What a request may take: the role's caps, within the model's window and any size that its server has refused. */
export function roomFor(role: Room, modelWindowTokens: number | null, loop: Loop): Room {
  const window = Math.min(modelWindowTokens ?? Infinity, loop.windowTokens ?? Infinity);
  const outputTokens = Math.floor(
    loop.roomy ? Math.min(2 * role.outputTokens, window * 0.4) : Math.min(role.outputTokens, window / 4),
  );
  return { inputTokens: Math.min(role.inputTokens, window - outputTokens - overheadTokens), outputTokens };
}

/** How far the room for output may shrink to fit the budget. After a cut-off, too little would be wasted again. */
export function leastOutputTokens({ outputTokens }: Room, { roomy }: Loop): number {
  return Math.min(outputTokens, Math.max(smallestAllowanceTokens, roomy ? Math.ceil(outputTokens / 2) : 0));
}

/** Whether the next request starts a new conversation, which carries over a digest of the old one. */
export function mustCompact({ transcript, outgrown }: Loop): boolean {
  return transcript !== null && transcript === outgrown;
}

/** The job goes on in a shorter conversation. A person is asked only when not even a new one fits. */
export function outOfRoom(
  d: Decision,
  effect: Effect,
  { refusedTokens, cause }: Extract<Result, { type: "outOfRoom" }>,
): void {
  const { job, loop } = effect;
  const next = { ...loop, outgrown: loop.transcript };
  if (refusedTokens !== null) {
    const windowTokens = Math.floor(
      Math.min(refusedTokens, loop.windowTokens ?? Infinity) * shareAfterRefusal,
    );
    if (windowTokens >= smallestWindowTokens) return carryOn(d, job, { ...next, windowTokens });
  } else if (loop.transcript !== null && !mustCompact(loop)) {
    return carryOn(d, job, next);
  }
  // Retry may meet a larger model, so what was learnt of this one is dropped.
  handleFault(d, { ...effect, loop: { ...next, windowTokens: null } }, { kind: "lasting", cause }, null);
}
