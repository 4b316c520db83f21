import { z } from "zod";
import { minus, nothing, plus, Spend } from "../core/kernel/spend.js";
import { spentInAll, type Task } from "../core/task.js";
import type { RecordChange, Store } from "../store/store.js";

/** A counter as it was read. It guards a limit, so its new value commits with the task, or not at all. */
export interface Counter<T> {
  value: T;
  put(value: T): RecordChange;
}

export type Reader = Pick<Store, "get">;

async function readCounter<T>(
  store: Reader,
  key: string,
  schema: z.ZodType<T>,
  empty: T,
): Promise<Counter<T>> {
  const stored = await store.get(key);
  return {
    value: stored ? schema.parse(stored.value) : empty,
    put: (value) => ({ op: "put", key, version: stored?.version ?? 0, value }),
  };
}

const Day = z.object({ spent: Spend, reserved: Spend });
export type Day = z.infer<typeof Day>;
export const emptyDay: Day = { spent: nothing, reserved: nothing };

/** What the installation spent on one UTC day. A call belongs to the day on which it started. */
export function dayCounter(store: Reader, atMs: number): Promise<Counter<Day>> {
  return readCounter(store, `day/${new Date(atMs).toISOString().slice(0, 10)}`, Day, emptyDay);
}

export function reservationOf(task: Task, effectId: number): { reserved: Spend; sinceMs: number } | null {
  const state = task.effects.find(({ id }) => id === effectId)?.state;
  return state?.phase === "running" ? state : null;
}

export function dayAfter(day: Day, effectId: number, before: Task, after: Task): Day {
  const held = (task: Task): Spend => reservationOf(task, effectId)?.reserved ?? nothing;
  return {
    spent: plus(day.spent, minus(spentInAll(after), spentInAll(before))),
    reserved: plus(day.reserved, minus(held(after), held(before))),
  };
}

export function runningCounter(store: Store, person: string): Promise<Counter<number>> {
  return readCounter(store, `running/${person}`, z.number(), 0);
}

function runningFor(task: Task): string | null {
  return task.phase.name === "ended" || task.paused ? null : task.requester;
}

/** A task counts against its requester while it is neither paused nor ended. */
export async function runningChanges(store: Store, before: Task, after: Task): Promise<RecordChange[]> {
  const [from, to] = [runningFor(before), runningFor(after)];
  if (from === to) return [];
  const move = async (person: string | null, by: number): Promise<RecordChange[]> => {
    if (person === null) return [];
    const counter = await runningCounter(store, person);
    return [counter.put(counter.value + by)];
  };
  return [...(await move(from, -1)), ...(await move(to, 1))];
}
