import { nothing, plus, type Spend, times } from "../../core/spend.js";
import { counted, durationText, spendText } from "../amounts.js";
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

interface ArmSummary {
  arm: Arm;
  finished: number;
  notRun: number;
  usable: number;
  /** Both null until a run has finished. */
  usableRate: { value: number; low: number; high: number } | null;
  mean: Omit<Score, "failures"> | null;
}

type RunLine = { id: string; task: string; arm: Arm; repeat: number } & (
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

export function reportText({ arms, runs, models, spent, cap, folder }: Report): string {
  const header = ["Arm", "Usable", "95% interval", "Rounds", "Tokens", "Cost", "Time", "Not run"];
  const capText = `${spendText({ ...cap, unpricedTokens: 0 })} and ${counted(cap.unpricedTokens, "unpriced token")}`;
  return [
    table([header, ...arms.map(armRow)]),
    "Rounds, tokens, cost and time are means of the finished runs.",
    table(usableByTask(runs, arms)),
    table([["Role", "Tier", "Model"], ...models.map(({ role, tier, model }) => [role, tier, model])]),
    `Spent ${spendText(spent)}, under a cap of ${capText}. The runs are kept in ${folder}.`,
  ].join("\n\n");
}

function armRow({ arm, finished, usable, notRun, usableRate, mean }: ArmSummary): string[] {
  if (!usableRate || !mean) return [arm, ...Array<string>(6).fill("-"), String(notRun)];
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return [
    arm,
    `${percent(usableRate.value)} (${usable} of ${finished})`,
    `${percent(usableRate.low)} to ${percent(usableRate.high)}`,
    mean.rounds.toFixed(1),
    Math.round(mean.tokens).toLocaleString("en-US"),
    spendText(mean.cost),
    durationText(mean.workedMs),
    String(notRun),
  ];
}

function usableByTask(runs: RunLine[], arms: ArmSummary[]): string[][] {
  const cell = (task: string, arm: Arm): string => {
    const finished = runs.filter((run) => run.task === task && run.arm === arm && run.status !== "notRun");
    const usable = finished.filter(({ status }) => status === "usable");
    return finished.length === 0 ? "-" : `${usable.length} of ${finished.length}`;
  };
  const tasks = [...new Set(runs.map(({ task }) => task))];
  return [
    ["Usable by task", ...arms.map(({ arm }) => arm)],
    ...tasks.map((task) => [task, ...arms.map(({ arm }) => cell(task, arm))]),
  ];
}

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(width(column))).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
