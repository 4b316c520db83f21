import { z } from "zod";
import type { Task } from "../core/task.js";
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
  return records.flatMap(({ value }) => value ?? []);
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
