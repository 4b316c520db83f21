import { z } from "zod";
import { named } from "../core/policy.js";
import { Spend } from "../core/kernel/spend.js";
import type { Commit, Store } from "../store/store.js";
import { readRecord } from "./records.js";

const count = z.number().default(0);
const Tally = z.object({ passed: count, total: count });

export const Outcome = z.enum(["accepted", "answered", "cancelled", "failed"]);
export type Outcome = z.infer<typeof Outcome>;

/** Only sums are stored, so that they can be added up. docs/insight.md defines each rate. */
export const Stats = z.object({
  /** Each ended task once, by its latest ending. */
  tasks: z.object({ accepted: count, answered: count, cancelled: count, failed: count }).prefault({}),
  /** `stuck` and `neverStuck` do not overlap. A stuck step may still pass. */
  steps: z
    .object({ reviewed: count, reused: count, overruled: count, stuck: count, neverStuck: count })
    .prefault({}),
  /** The rounds that the `reviewed` steps took. */
  roundsToPass: count,
  firstRounds: Tally.prefault({}),
  roundsByRole: z.record(z.string(), Tally).prefault({}),
  defects: z.object({ review: count, tests: count }).prefault({}),
  costByRole: z.record(z.string(), Spend).prefault({}),
  costByStage: z.record(z.string(), Spend).prefault({}),
  time: z.object({ workingMs: count, waitingMs: count }).prefault({}),
});
export type Stats = z.infer<typeof Stats>;

export type Sums = { [name: string]: number | Sums };

export function noStats(): Stats {
  return Stats.parse({});
}

export function addTo(sums: Sums, more: Sums): void {
  for (const [name, value] of Object.entries(more)) {
    const old = named(sums, name);
    if (typeof value === "number") sums[name] = value + (typeof old === "number" ? old : 0);
    else addTo(typeof old === "object" ? old : (sums[name] = {}), value);
  }
}

const statsKey = (channel: string | null): string => (channel ? `stats/channel/${channel}` : "stats/all");

/** A null channel is the whole installation. */
export async function readStats(store: Store, channel: string | null): Promise<Stats> {
  return (await readRecord(store, statsKey(channel), Stats)).value ?? noStats();
}

export async function addStats(store: Store, channel: string, more: Stats): Promise<Commit> {
  const stored = await Promise.all([null, channel].map((scope) => readRecord(store, statsKey(scope), Stats)));
  return {
    records: stored.map(({ key, version, value }) => {
      const sums = value ?? noStats();
      addTo(sums, more);
      return { op: "put", key, version, value: sums };
    }),
  };
}
