import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { type Store, StoreUnavailable } from "../store/store.js";
import { due, dueIndex, type Lane } from "./work.js";

/** The longest that work in each lane is ever put off. Upkeep is left out: its timers can be days away. */
export const longestDelayMs = {
  inbox: 2 * 60_000,
  slack: 2 * 60_000,
  model: 15 * 60_000,
  workspace: 15 * 60_000,
} satisfies Partial<Record<Lane, number>>;

/** Upkeep that must follow the clock is also listed here, scored by what the clock said when it was timed. */
export const timedAtIndex = "upkeep/timedAt";
/** Far more than replicas' clocks differ by. */
const setBackMs = 60 * 60_000;

const lookEveryMs = 5000;
const atOnce = 1000;

/** Work that is due later than its lane ever waits was timed before the clock was set back. It is due now. */
export async function bringForward(store: Store, nowMs: number): Promise<void> {
  for (const [lane, delayMs] of Object.entries(longestDelayMs) as [Lane, number][]) {
    const stranded = await store.range(dueIndex(lane), { min: nowMs + delayMs, limit: atOnce });
    if (stranded.length > 0)
      await store.commit({ indexes: stranded.map(({ member }) => due(lane, member, nowMs)) });
  }
  const mistimed = await store.range(timedAtIndex, { min: nowMs + setBackMs, limit: atOnce });
  const indexes = mistimed.flatMap(({ member }) => [
    due("upkeep", member, nowMs),
    { index: timedAtIndex, member, score: nowMs },
  ]);
  if (indexes.length > 0) await store.commit({ indexes });
}

/** Runs until the signal. It is not due work, which is the very thing that a clock can strand. */
export async function followClock(store: Store, logger: Logger, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    await bringForward(store, Date.now()).catch((error: unknown) => {
      // The store's connection already logs an outage.
      if (!(error instanceof StoreUnavailable) && !stopping.aborted)
        logger.warn({ err: error }, "Due work could not be read");
    });
    await sleep(lookEveryMs, undefined, { signal: stopping }).catch(() => {});
  }
}
