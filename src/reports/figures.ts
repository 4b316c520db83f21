import { nothing, plus, type Spend } from "../core/kernel/spend.js";
import type { Figure } from "../memory/memory.js";
import type { Stats } from "../memory/stats.js";
import { type Catalog, en } from "../text/en/index.js";

export function figuresOf(stats: Stats, { figures, amounts }: Catalog = en): Figure[] {
  const { tasks, steps, firstRounds } = stats;
  const byRole = Object.entries(stats.roundsByRole).toSorted(([a], [b]) => a.localeCompare(b));
  const costs = Object.values(stats.costByRole);
  const values: Record<keyof typeof figures.labels, string> = {
    success: figures.ofTasks({
      part: tasks.accepted,
      whole: tasks.accepted + tasks.cancelled + tasks.failed,
    }),
    ended: figures.ended(tasks),
    firstPass: figures.ofSteps({ part: firstRounds.passed, whole: firstRounds.total }),
    meanRounds: figures.meanRounds({ rounds: stats.roundsToPass, steps: steps.reviewed }),
    stuck: figures.ofSteps({ part: steps.stuck, whole: steps.stuck + steps.neverStuck }),
    passByRole: figures.passByRole(
      byRole.map(([role, { passed, total }]) => [role, { part: passed, whole: total }]),
    ),
    reused: String(steps.reused),
    defects: figures.defects(stats.defects),
    cost: costs.length > 0 ? amounts.exact(costs.reduce(plus, nothing)) : figures.noData,
    costByRole: figures.costs(dearestFirst(stats.costByRole)),
    costByStage: figures.costs(dearestFirst(stats.costByStage)),
    time: figures.time(stats.time),
  };
  return (Object.keys(values) as (keyof typeof values)[]).map((name) => ({
    label: figures.labels[name],
    value: values[name],
  }));
}

function dearestFirst(costs: Record<string, Spend>): [string, Spend][] {
  return Object.entries(costs).toSorted(
    ([, a], [, b]) => b.microUsd - a.microUsd || b.unpricedTokens - a.unpricedTokens,
  );
}
