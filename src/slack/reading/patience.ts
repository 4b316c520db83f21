import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../api.js";

const maxWaitMs = 60_000;
const maxAttempts = 6;

/** Waits out short rate limits, so that a long read need not start over. Throws once aborted. */
export async function patiently<T>(ask: () => Promise<Outcome<T>>, signal: AbortSignal): Promise<Outcome<T>> {
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    const outcome = await ask();
    if (outcome.ok || outcome.kind !== "limited") return outcome;
    if (outcome.retryAfterMs > maxWaitMs || attempt === maxAttempts) return outcome;
    await sleep(outcome.retryAfterMs, undefined, { signal });
  }
}
