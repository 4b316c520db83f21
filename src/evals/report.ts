import { nothing, plus, type Spend, times } from "../core/kernel/spend.js";
import type { Arm } from "./arms.js";
import type { Stop } from "./cap.js";
import type { Evaluation } from "./evaluate.js";
import type { Score } from "./runs.js";

export interface Conditions {
  /** Where the runs are stored. */
  folder: string;
  models: { role: string; tier: string; model: string }[];
  cap: Spend;
}

export interface ArmSummary {
  arm: Arm;
  finished: number;
  notRun: number;
  usable: number;
  /** Both null until a run has finished. */
  usableRate: { value: number; low: number; high: number } | null;
  mean: Omit<Score, "failures"> | null;
}

export type RunLine = { id: string; task: string; arm: Arm; repeat: number } & (
  | { status: "notRun" }
  | ({ status: "usable" | "unusable" } & Score)
);

/** What `--json` prints. */
export interface Report extends Conditions {
  spent: Spend;
  stopped: Stop | null;
  arms: ArmSummary[];
  runs: RunLine[];
}

/** The 95% Wilson score interval, which stays honest for few runs and for rates of 0 and 1. */
export function wilson(successes: number, trials: number): { low: number; high: number } {
  const z = 1.96;
  const centre = (successes + z ** 2 / 2) / (trials + z ** 2);
  const half = (z / (trials + z ** 2)) * Math.sqrt((successes * (trials - successes)) / trials + z ** 2 / 4);
  return { low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
}

export function reportOf({ runs, spent, stop }: Evaluation, conditions: Conditions): Report {
  const arms = [...new Set(runs.map(({ arm }) => arm))].map((arm) =>
    summary(
      arm,
      runs.filter((run) => run.arm === arm).map(({ score }) => score),
    ),
  );
  const lines = runs.map(({ id, given, arm, repeat, score }): RunLine => {
    const run = { id, task: given.name, arm, repeat };
    if (!score) return { ...run, status: "notRun" };
    return { ...run, status: score.failures.length === 0 ? "usable" : "unusable", ...score };
  });
  return { ...conditions, spent, stopped: stop, arms, runs: lines };
}

function summary(arm: Arm, all: (Score | null)[]): ArmSummary {
  const scores = all.filter((score) => score !== null);
  const finished = scores.length;
  const usable = scores.filter(({ failures }) => failures.length === 0).length;
  const counts = { arm, finished, notRun: all.length - finished, usable };
  if (finished === 0) return { ...counts, usableRate: null, mean: null };
  const mean = (key: "rounds" | "tokens" | "workedMs"): number =>
    scores.reduce((sum, score) => sum + score[key], 0) / finished;
  const cost = times(scores.map((score) => score.cost).reduce(plus, nothing), 1 / finished);
  return {
    ...counts,
    usableRate: { value: usable / finished, ...wilson(usable, finished) },
    mean: { rounds: mean("rounds"), tokens: mean("tokens"), cost, workedMs: mean("workedMs") },
  };
}
