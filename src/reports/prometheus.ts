import { Counter, Gauge, type Registry } from "prom-client";
import type { Spend } from "../core/kernel/spend.js";
import type { Stats } from "../memory/stats.js";

type Sample = [labels: Record<string, string>, value: number];

interface Series {
  name: string;
  help: string;
  labelNames: string[];
  samples: (stats: Stats) => Sample[];
}

function by(
  label: string,
  name: string,
  help: string,
  pick: (stats: Stats) => Record<string, number>,
): Series {
  const samples = (stats: Stats): Sample[] =>
    Object.entries(pick(stats)).map(([key, value]) => [{ [label]: key }, value]);
  return { name, help, labelNames: [label], samples };
}

function costSeries(label: string, pick: (stats: Stats) => Record<string, Spend>): Series[] {
  const each = (stats: Stats, amount: (cost: Spend) => number): Record<string, number> =>
    Object.fromEntries(Object.entries(pick(stats)).map(([key, cost]) => [key, amount(cost)]));
  return [
    by(label, `tiller_${label}_cost_usd_total`, `Cost of priced models by ${label}.`, (stats) =>
      each(stats, ({ microUsd }) => microUsd / 1e6),
    ),
    by(label, `tiller_${label}_unpriced_tokens_total`, `Tokens without a known price by ${label}.`, (stats) =>
      each(stats, ({ unpricedTokens }) => unpricedTokens),
    ),
  ];
}

const series: Series[] = [
  by("outcome", "tiller_tasks_ended", "Tasks by their latest ending.", ({ tasks }) => tasks),
  by(
    "how",
    "tiller_steps_passed_total",
    "Steps that passed.",
    ({ steps: { reviewed, reused, overruled } }) => ({
      reviewed,
      reused,
      overruled,
    }),
  ),
  by("stuck", "tiller_steps_total", "Steps that got stuck, or passed review without.", ({ steps }) => ({
    yes: steps.stuck,
    no: steps.neverStuck,
  })),
  {
    name: "tiller_rounds_to_pass_total",
    help: "Rounds taken by the steps that passed review.",
    labelNames: [],
    samples: ({ roundsToPass }) => [[{}, roundsToPass]],
  },
  by(
    "verdict",
    "tiller_first_rounds_total",
    "Steps' first rounds.",
    ({ firstRounds: { passed, total } }) => ({
      passed,
      failed: total - passed,
    }),
  ),
  {
    name: "tiller_rounds_total",
    help: "Rounds by the worker's role.",
    labelNames: ["role", "verdict"],
    samples: ({ roundsByRole }) =>
      Object.entries(roundsByRole).flatMap(([role, { passed, total }]): Sample[] => [
        [{ role, verdict: "passed" }, passed],
        [{ role, verdict: "failed" }, total - passed],
      ]),
  },
  by("by", "tiller_serious_defects_total", "Serious defects caught.", ({ defects }) => defects),
  ...costSeries("role", ({ costByRole }) => costByRole),
  ...costSeries("stage", ({ costByStage }) => costByStage),
  by("state", "tiller_task_seconds_total", "Time working, and waiting for people.", ({ time }) => ({
    working: time.workingMs / 1000,
    waiting: time.waitingMs / 1000,
  })),
];

/** The totals are the installation's, so every replica reports the same. A scrape reads them once. */
export function registerMetrics(registry: Registry, totals: () => Promise<Stats>): void {
  let reading: Promise<Stats> | null = null;
  const read = (): Promise<Stats> => (reading ??= totals().finally(() => (reading = null)));
  for (const { name, help, labelNames, samples } of series) {
    const Kind = name.endsWith("_total") ? Counter : Gauge;
    const collect = async (): Promise<void> => {
      // While the store is down these series are absent, and the rest of the scrape is still served.
      const found = await read().then(samples, () => []);
      metric.reset();
      if (found.length === 0) metric.remove({});
      for (const [labels, value] of found) metric.inc(labels, value);
    };
    const metric: Counter | Gauge = new Kind({ name, help, labelNames, registers: [registry], collect });
  }
}
