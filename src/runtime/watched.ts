import type { Store } from "../store/store.js";
import type { Scheduler } from "./work.js";

/** The same store, whose commits tell the scheduler what they make due. */
export function watched(store: Store, scheduler: Pick<Scheduler, "notice">): Store {
  return {
    blobs: store.blobs,
    get: (key) => store.get(key),
    range: (index, range) => store.range(index, range),
    claim: (index, claim) => store.claim(index, claim),
    events: (key, skip) => store.events(key, skip),
    checkWritable: () => store.checkWritable(),
    scrub: () => store.scrub(),
    close: () => store.close(),
    commit(commit) {
      // The scheduler looks on the next turn of the event loop, and the store takes calls in order.
      // Told first, it gets its claim into the same write to Redis, which then syncs its disk once for both.
      if (commit.indexes) scheduler.notice(commit.indexes);
      return store.commit(commit);
    },
  };
}
