import { z } from "zod";
import type { RecordChange, Store } from "../store/store.js";

/** Where in its thread a task began. */
const Beginning = z.object({
  /** The message that it was started from, if it was one. */
  request: z.string().nullable(),
  /** Messages up to this timestamp are read as part of the thread, and never handled as new input. */
  afterTs: z.string(),
});
export type Beginning = z.infer<typeof Beginning>;

const beginningKey = (taskId: string): string => `beginning/${taskId}`;

export function began(taskId: string, value: Beginning): RecordChange {
  return { op: "put", key: beginningKey(taskId), version: 0, value };
}

export async function beginningOf(store: Store, taskId: string): Promise<Beginning> {
  return Beginning.parse((await store.get(beginningKey(taskId)))?.value ?? { request: null, afterTs: "0" });
}

export async function forgetBeginning(store: Store, taskId: string): Promise<RecordChange> {
  const key = beginningKey(taskId);
  return { op: "delete", key, version: (await store.get(key))?.version ?? 0 };
}
