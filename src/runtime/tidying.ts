import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { type Scrubbed, type Store, StoreUnavailable, unownedIndex } from "../store/store.js";
import type { Handler } from "./work.js";

/** The ids of deleted tasks whose text may still be in the store's files. */
export const unscrubbedIndex = "tasks/unscrubbed";

const tidyEveryMs = 60_000;
/** Time for a task's first commit to follow its blobs. A commit that is later still writes them again. */
const graceMs = 5 * 60_000;
const atOnce = 1000;

/** Runs until the signal. It is not due work, which on a full store waits behind older work that keeps failing. */
export async function keepTidy(
  { store, retention, logger }: { store: Store; retention: Handler; logger: Logger },
  stopping: AbortSignal,
): Promise<void> {
  while (!stopping.aborted) {
    try {
      await store.checkWritable().catch(() => retention("tasks", stopping));
      await sweepBlobs(store, Date.now());
      await scrubDeleted(store);
    } catch (error) {
      // The store's connection already logs an outage.
      if (!(error instanceof StoreUnavailable)) logger.warn({ err: error }, "Tidying the store failed");
    }
    await sleep(tidyEveryMs, undefined, { signal: stopping }).catch(() => {});
  }
}

/** Removes blobs that were written for a task that was then never made, or had just been deleted. */
export async function sweepBlobs(store: Store, nowMs: number): Promise<void> {
  for (const { member } of await store.range(unownedIndex, { max: nowMs - graceMs, limit: atOnce })) {
    const version = (await store.get(member))?.version ?? 0;
    await store.commit({
      records: [{ op: version === 0 ? "delete" : "check", key: member, version }],
      indexes: [{ index: unownedIndex, member, score: null }],
    });
  }
}

/** One rewrite of the store's files serves every deletion before it. */
export async function scrubDeleted(store: Store): Promise<Scrubbed> {
  const deleted = await store.range(unscrubbedIndex, { limit: 100 * atOnce });
  if (deleted.length === 0) return "done";
  const scrubbed = await store.scrub();
  if (scrubbed !== "busy")
    await store.commit({
      indexes: deleted.map(({ member }) => ({ index: unscrubbedIndex, member, score: null })),
    });
  return scrubbed;
}

export async function isScrubbed(store: Store, taskId: string): Promise<boolean> {
  return (await store.range(unscrubbedIndex, { limit: 100 * atOnce })).every(
    ({ member }) => member !== taskId,
  );
}
