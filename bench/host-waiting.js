import { indexChanges, taskKey, threadKey } from "../dist/runtime/task-keys.js";
import { atRate } from "./measure.js";

const copiesAtOnce = 500;
const idOf = (i) => `waiting${i}`;

/** @param {import("../src/runtime/tasks.js").Tasks} tasks */
export function waitingTasks(tasks) {
  const { store, policy } = tasks;

  /** A whole transition, which leaves the task waiting as it was. */
  async function commit(id) {
    const applied = await tasks.apply(id, { type: "woke" });
    if (!applied.ok) throw new Error(`A waiting task refused a commit: ${applied.refusal.reason}`);
  }

  /** With a turn of the event loop after each, so that the connection to Slack stays alive. */
  async function commitEach(ids) {
    for (const id of ids) await commit(id).then(() => new Promise(setImmediate));
  }

  return {
    /** Code that V8 compiles as it gets hot is on the heap too, and is no task's doing. */
    async warmUp({ channel, ts }, commits) {
      await commitEach(Array(commits).fill(await tasks.idOfThread(channel, ts)));
    },

    /**
     * Copies a task that waits for approval into each of the threads, as running them all through intake
     * would take minutes. A share then goes through the commit loop, for anything that keeps tasks to see.
     */
    async copyInto(threads, { channel, ts }, wokenShare) {
      const { task } = await tasks.get(await tasks.idOfThread(channel, ts));
      for (let from = 0; from < threads.length; from += copiesAtOnce) {
        const copies = threads
          .slice(from, from + copiesAtOnce)
          .map((thread, i) => ({ ...task, id: idOf(from + i), thread }));
        await store.commit({
          records: copies.flatMap((copy) => [
            { op: "put", key: taskKey(copy.id), version: 0, value: copy },
            { op: "put", key: threadKey(channel, copy.thread), version: 0, value: copy.id },
          ]),
          indexes: copies.flatMap((copy) => indexChanges(null, copy, policy.limits)),
        });
        await commitEach(copies.slice(0, copies.length * wokenShare).map(({ id }) => id));
      }
    },

    commitAtRate: (perSecond, count) => atRate(perSecond, count, (i) => commit(idOf(i))),
  };
}
