import { z } from "zod";
import { sure } from "../core/kernel/decision.js";
import { Spend } from "../core/kernel/spend.js";
import { spentInAll, type Task } from "../core/task.js";
import { readCall } from "../jobs/agent/call-record.js";
import { readRecord } from "../memory/records.js";
import { taskKey } from "../runtime/task-keys.js";
import type { Tasks } from "../runtime/tasks.js";
import { TrailEntry } from "../runtime/trail.js";
import type { Commit, Store } from "../store/store.js";
import { type Arm, armNames } from "./arms.js";
import type { SuiteTask } from "./suite.js";

/** One suite task, done once by one arm. Its id is that of the task in the store. */
export interface Run {
  id: string;
  given: SuiteTask;
  arm: Arm;
  repeat: number;
}

/**
 * Arms take turns, so an eval that stops early has given each nearly the same tasks. Their order
 * alternates, since an arm pays less for a prompt that the one before it left in the vendor's cache.
 */
export function runsOf(tasks: SuiteTask[], arms: Arm[], repeats: number): Run[] {
  return Array.from({ length: repeats }, (_, i) => i + 1).flatMap((repeat) =>
    tasks.flatMap((given, place) => {
      const inTurn = (place + repeat) % 2 === 1 ? arms : arms.toReversed();
      return inTurn.map((arm) => ({ id: `${given.name}.${arm}.${repeat}`, given, arm, repeat }));
    }),
  );
}

export function runNamed(id: string, suite: SuiteTask[]): Run {
  const [name, arm, repeat] = id.split(".");
  const given = suite.find((task) => task.name === name);
  return { id, given: sure(given, "a suite task"), arm: z.enum(armNames).parse(arm), repeat: Number(repeat) };
}

const Score = z.object({
  /** None for a usable result. */
  failures: z.array(z.string()),
  rounds: z.number(),
  tokens: z.number(),
  cost: Spend,
  workedMs: z.number(),
});
export type Score = z.infer<typeof Score>;

const RunRecord = z.object({
  /** What the requester has said since the request. */
  said: z.array(z.string()),
  askedForChange: z.boolean(),
  /** Why the requester cancelled. */
  gaveUp: z.string().nullable(),
  score: Score.nullable(),
});
export type RunRecord = z.infer<typeof RunRecord>;

const runIndex = "eval/runs";
const blank: RunRecord = { said: [], askedForChange: false, gaveUp: null, score: null };

export async function readRun(store: Store, id: string): Promise<RunRecord> {
  return (await readRecord(store, `eval/${id}`, RunRecord)).value ?? blank;
}

export async function runChange(store: Store, id: string, change: Partial<RunRecord>): Promise<Commit> {
  const { key, version, value } = await readRecord(store, `eval/${id}`, RunRecord);
  return {
    records: [{ op: "put", key, version, value: { ...(value ?? blank), ...change } }],
    indexes: [{ index: runIndex, member: id, score: 0 }],
  };
}

/** The task of every run that was ever begun in this store, whatever was selected then. */
export async function begunTasks(tasks: Tasks): Promise<Task[]> {
  const entries = await tasks.store.range(runIndex, { limit: 1_000_000 });
  const found = await Promise.all(entries.map(({ member }) => tasks.get(member)));
  return found.flatMap((stored) => stored?.task ?? []);
}

export async function scoreOf(tasks: Tasks, task: Task, failures: string[]): Promise<Score> {
  const trail = z.array(TrailEntry).parse(await tasks.store.events(taskKey(task.id)));
  const facts = trail.flatMap((entry) => entry.facts);
  const blobs = tasks.blobs(task.id);
  let tokens = 0;
  for (const fact of facts) {
    const call = fact.type === "effectSettled" && fact.call ? await readCall(blobs, fact.call) : null;
    for (const count of Object.values(call?.usage ?? {})) tokens += count;
  }
  const rounds = facts.filter(({ type }) => type === "roundEnded").length;
  return { failures, rounds, tokens, cost: spentInAll(task), workedMs: task.clock.workedMs };
}
