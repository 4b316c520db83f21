import { setTimeout as sleep } from "node:timers/promises";
import { Task } from "../core/task.js";
import { taskKey } from "../runtime/task-keys.js";
import type { Follower } from "../runtime/tasks.js";
import { TrailEntry } from "../runtime/trail.js";
import { Turns } from "../runtime/turns.js";
import { due, type Handler } from "../runtime/work.js";
import { Blobs } from "../store/blobs.js";
import type { Commit, IndexChange, Store } from "../store/store.js";
import { addLessons, dropLessonsOf } from "./lessons.js";
import { remember, withdraw } from "./cache.js";
import { Cursor, cursorKey } from "./cursor.js";
import { archive } from "./failures.js";
import { readRecord, together } from "./records.js";
import { addStats } from "./stats.js";
import { type Findings, readTrail } from "./read-trail.js";

const batchMs = 2000;
const maxTries = 20;

const learnDue = (task: string, atMs: number | null): IndexChange => due("upkeep", `learn/${task}`, atMs);

/** Makes learning due after a commit. A new constraint is read at once, as it may withdraw a cached result. */
export const learnFollower: Follower = (_before, after, facts, atMs) => {
  if (facts.every(({ type }) => type === "hinted")) return [];
  const urgent = after.phase.name === "ended" || facts.some(({ type }) => type === "constrained");
  // The end of a fixed window, since a delay from each commit would put a busy task off for ever.
  return [learnDue(after.id, urgent ? atMs : (Math.floor(atMs / batchMs) + 1) * batchMs)];
};

/** Findings commit with the cursor, so each fact counts once however often this runs. */
export function learnHandler(store: Store): Handler {
  // Every task adds to the same totals. Taking turns only saves this process from conflicting with itself.
  const turns = new Turns();
  return async (id, stopping) => {
    const { key, version, value: task } = await readRecord(store, taskKey(id), Task);
    if (!task) {
      await store.commit({ records: [{ op: "check", key, version }], indexes: [learnDue(id, null)] });
      return;
    }
    const cursor = await readRecord(store, cursorKey(id), Cursor);
    const start = cursor.value ?? Cursor.parse({});
    const entries = TrailEntry.array().parse(await store.events(key, start.entries));
    const findings = await readTrail(task, new Blobs(store, key), start, entries);

    /** False when another commit came first and these findings still stand. */
    const attempt = async (): Promise<boolean> => {
      const learnt = entries.length > 0 ? await commitOf(store, task, findings, cursor.version) : {};
      const [now, cursorNow] = await Promise.all([store.get(key), store.get(cursor.key)]);
      if (!now || (cursorNow?.version ?? 0) !== cursor.version) return true;
      // The version check stops this from clearing work that a newer fact made due, or restoring a deleted task's text.
      const done: Commit = {
        records: [{ op: "check", key, version: now.version }],
        indexes: now.version === version ? [learnDue(id, null)] : [],
      };
      return store.commit(together([learnt, done]));
    };
    for (let tries = 0; tries < maxTries && !stopping.aborted; tries++) {
      if (await turns.take("totals", attempt)) return;
      await sleep(Math.random() * 5 * tries);
    }
  };
}

async function commitOf(store: Store, task: Task, findings: Findings, version: number): Promise<Commit> {
  const { cursor, stats, lessons, failures, cached, withdrawn } = findings;
  const channel = task.channel.id;
  return together([
    { records: [{ op: "put", key: cursorKey(task.id), version, value: cursor }] },
    ...(await Promise.all([
      addStats(store, channel, stats),
      addLessons(store, task, lessons),
      archive(store, task, failures),
      withdraw(store, channel, withdrawn, (cacheKey) => cached.has(cacheKey)),
      remember(store, channel, cached),
    ])),
  ]);
}

/** Removes all that holds the task's text. Commit it with the task's deletion, and ask again if that loses. */
export async function forget(store: Store, task: Task): Promise<Commit> {
  const { key, version, value } = await readRecord(store, cursorKey(task.id), Cursor);
  const { failures, results } = value ?? Cursor.parse({});
  return together([
    { records: [{ op: "delete", key, version }], indexes: [learnDue(task.id, null)] },
    await dropLessonsOf(store, task),
    await archive(store, task, new Map(failures.map((failure) => [failure, null]))),
    await withdraw(store, task.channel.id, results, (_, entry) => entry.task !== task.id),
  ]);
}
