import { nothing, plus, type Spend } from "../core/kernel/spend.js";
import { counted, durationText, spendText } from "./amounts.js";
import type { Figure } from "../memory/memory.js";
import type { Stats } from "../memory/stats.js";

const noData = "no data yet";

export function figuresOf(stats: Stats): Figure[] {
  const { tasks, steps, firstRounds, defects, time } = stats;
  const meanRounds = `${(stats.roundsToPass / steps.reviewed).toFixed(1)} (${counted(steps.reviewed, "step")})`;
  const byRole = Object.entries(stats.roundsByRole)
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(([role, { passed, total }]) => `${role} ${rate(passed, total, "round")}`);
  const costs = Object.values(stats.costByRole);
  return Object.entries({
    "Task success": rate(tasks.accepted, tasks.accepted + tasks.cancelled + tasks.failed, "task"),
    "Tasks ended": `${tasks.accepted} accepted, ${tasks.answered} answered quickly, ${tasks.cancelled} cancelled, ${tasks.failed} failed`,
    "First-pass rate": rate(firstRounds.passed, firstRounds.total, "step"),
    "Mean rounds": steps.reviewed > 0 ? meanRounds : noData,
    "Stuck rate": rate(steps.stuck, steps.stuck + steps.neverStuck, "step"),
    "Pass rate by role": byRole.join(", ") || noData,
    "Steps reused": String(steps.reused),
    "Serious defects caught": `${defects.review} by review, ${defects.tests} by tests`,
    Cost: costs.length > 0 ? spendText(costs.reduce(plus, nothing)) : noData,
    "Cost by role": dearestFirst(stats.costByRole),
    "Cost by stage": dearestFirst(stats.costByStage),
    Time: `${durationText(time.workingMs)} working, ${durationText(time.waitingMs)} waiting for people`,
  }).map(([label, value]) => ({ label, value }));
}

function rate(part: number, whole: number, noun: string): string {
  return whole === 0 ? noData : `${Math.round((100 * part) / whole)}% (${part} of ${counted(whole, noun)})`;
}

function dearestFirst(costs: Record<string, Spend>): string {
  const sorted = Object.entries(costs).toSorted(
    ([, a], [, b]) => b.microUsd - a.microUsd || b.unpricedTokens - a.unpricedTokens,
  );
  return sorted.map(([name, cost]) => `${name} ${spendText(cost)}`).join(", ") || noData;
}
