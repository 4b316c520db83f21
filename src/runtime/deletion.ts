import { setImmediate } from "node:timers/promises";
import type { Limits } from "../core/policy.js";
import { isDeletable, Task } from "../core/task.js";
import { type Commit, type IndexChange, type Store, StoreUnavailable } from "../store/store.js";
import { unscrubbedIndex } from "./tidying.js";
import { indexChanges, taskKey, taskLists, threadKey } from "./task-keys.js";
import { due, type Handler } from "./work.js";

export interface Deleter {
  store: Store;
  limits: Limits;
  /** Each gives the changes that delete what another module keeps about the task. Called again for each try. */
  relatedData: ((store: Store, task: Task) => Promise<Commit>)[];
}

export type Deletion = "deleted" | "missing" | "active";

const maxTries = 20;
const dayMs = 24 * 60 * 60_000;
const expireAtOnce = 100;
const lookAgainMs = 60_000;

/** One commit removes everything, and fails if the task has changed, as by a follow-up. */
export async function deleteTask(deleter: Deleter, id: string, endedByMs = Infinity): Promise<Deletion> {
  const { store } = deleter;
  for (let tries = 0; tries < maxTries; tries++) {
    const stored = await store.get(taskKey(id));
    if (!stored) return "missing";
    const task = Task.parse(stored.value);
    if (!isDeletable(task) || (task.phase.name === "ended" && task.phase.atMs > endedByMs)) return "active";
    if (await store.commit(await removalOf(deleter, task, stored.version))) return "deleted";
  }
  throw new StoreUnavailable(`Deleting the task ${id} lost ${maxTries} races in a row.`);
}

async function removalOf(
  { store, limits, relatedData }: Deleter,
  task: Task,
  version: number,
): Promise<Commit> {
  const parts = await Promise.all([forgetMapping, ...relatedData].map((forget) => forget(store, task)));
  return {
    records: [
      { op: "delete", key: taskKey(task.id), version },
      ...parts.flatMap(({ records = [] }) => records),
    ],
    indexes: [
      { index: unscrubbedIndex, member: task.id, score: 0 },
      ...indexChanges(task, null, limits),
      ...parts.flatMap(({ indexes = [] }) => indexes),
    ],
  };
}

async function forgetMapping(store: Store, task: Task): Promise<Commit> {
  if (task.thread === null) return {};
  const key = threadKey(task.channel.id, task.thread);
  return { records: [{ op: "delete", key, version: (await store.get(key))?.version ?? 0 }] };
}

/** Start-up makes it due, so that a changed period applies to the tasks that have already ended. */
export function retentionDue(atMs: number | null): IndexChange {
  return due("upkeep", "retention/tasks", atMs);
}

/** Deletes a batch of the tasks that ended over `days` ago, and comes back when the next one has. */
export function retentionHandler(deleter: Deleter, days: number | undefined, now: () => number): Handler {
  const { store } = deleter;
  const comeBack = async (atMs: number | null): Promise<void> => {
    await store.commit({ indexes: [retentionDue(atMs)] });
  };
  return async (_subject, stopping) => {
    if (days === undefined) return comeBack(null);
    const nowMs = now();
    const keepMs = Math.ceil(days * dayMs);
    let kept = 0;
    for (let deleted = 0; deleted < expireAtOnce && !stopping.aborted; ) {
      const [oldest] = await store.range(taskLists.ended, { offset: kept, limit: 1 });
      if (!oldest || oldest.score + keepMs > nowMs) {
        const nextMs = Math.min((oldest?.score ?? nowMs) + keepMs, kept > 0 ? nowMs + lookAgainMs : Infinity);
        return comeBack(nextMs);
      }
      if ((await deleteTask(deleter, oldest.member, nowMs - keepMs)) === "deleted") deleted++;
      else kept++;
      await setImmediate();
    }
    // Due again now, which puts it behind other due work, so that a long backlog keeps no reminder waiting.
    return comeBack(now());
  };
}
