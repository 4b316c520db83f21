import { z } from "zod";
import { stepOf } from "../core/jobs.js";
import { holdsOf } from "../core/kernel/waiting.js";
import { Task } from "../core/task.js";
import { taskKey, taskLists } from "../runtime/task-keys.js";
import type { Commit, IndexChange, Store } from "../store/store.js";
import { Text } from "../text/sentence.js";
import type { Failure } from "./memory.js";
import { readRecord, together } from "./records.js";

const FailureRecord: z.ZodType<Failure> = z.object({
  taskId: z.string(),
  title: z.string(),
  thread: z.string().nullable(),
  step: z.string().nullable(),
  diagnosis: Text,
  atMs: z.number(),
});

const holdingAtMost = 500;

const listOf = (channel: string | null): string => (channel ? `failures/channel/${channel}` : "failures/all");

function listed(task: Task, key: string, score: number | null): IndexChange[] {
  return [null, task.channel.id].map((scope) => ({ index: listOf(scope), member: key, score }));
}

/** A step has one place in the archive, so its latest diagnosis replaces an earlier one. */
export function failureKey(task: Task, step: { stage: string; step: string } | null): string {
  return step ? `failure/${task.id}/${step.stage}/${step.step}` : `failure/${task.id}`;
}

/** Newest first. A null channel is the whole installation. */
export async function listFailures(store: Store, channel: string | null, limit: number): Promise<Failure[]> {
  const entries = await store.range(listOf(channel), { limit, descending: true });
  const records = await Promise.all(entries.map(({ member }) => readRecord(store, member, FailureRecord)));
  const all = [...(await openFaults(store, channel)), ...records.flatMap(({ value }) => value ?? [])];
  return all.sort((a, b) => b.atMs - a.atMs).slice(0, limit);
}

/** A failed job that waits for Retry is not archived, since a retry may well end it. It is read from its task. */
async function openFaults(store: Store, channel: string | null): Promise<Failure[]> {
  const holding = await store.range(taskLists.holding, { limit: holdingAtMost, descending: true });
  const records = await Promise.all(holding.map(({ member }) => readRecord(store, taskKey(member), Task)));
  return records
    .flatMap(({ value: task }) => (task && (channel === null || task.channel.id === channel) ? [task] : []))
    .flatMap((task) =>
      holdsOf(task, "fault").map(({ subject, sinceMs }) => ({
        taskId: task.id,
        title: task.title,
        thread: task.thread,
        step: task.stage?.steps.find(({ id }) => id === stepOf(subject.job))?.title ?? null,
        diagnosis: subject.cause,
        atMs: sinceMs,
      })),
    );
}

/** By key. A null failure is taken out of the archive. */
export async function archive(
  store: Store,
  task: Task,
  failures: Map<string, Failure | null>,
): Promise<Commit> {
  const commits = [...failures].map(async ([key, value]): Promise<Commit> => {
    const version = (await store.get(key))?.version ?? 0;
    return {
      records: [value ? { op: "put", key, version, value } : { op: "delete", key, version }],
      indexes: listed(task, key, value?.atMs ?? null),
    };
  });
  return together(await Promise.all(commits));
}
