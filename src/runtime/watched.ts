import type { Store } from "../store/store.js";
import type { Scheduler } from "./work.js";

/** The same store, whose successful commits tell the scheduler what they made due. */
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
    async commit(commit) {
      const committed = await store.commit(commit);
      if (committed && commit.indexes) scheduler.notice(commit.indexes);
      return committed;
    },
  };
}
