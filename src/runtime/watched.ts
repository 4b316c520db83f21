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
      const committed = store.commit(commit);
      // The store takes calls in order, so the claim that follows need not wait for the commit's answer.
      if (commit.indexes) scheduler.notice(commit.indexes);
      return committed;
    },
  };
}
