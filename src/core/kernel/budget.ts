import { sentence } from "../../text/sentence.js";
import type { SubjectOf } from "../hold.js";
import { isTalk, type Job } from "../jobs.js";
import type { Limits } from "../policy.js";
import type { Task } from "../task.js";
import type { Decision } from "./decision.js";
import type { Effect } from "./effect.js";
import type { Fault } from "./fault.js";
import { atLeast, atMost, fits, minus, nothing, plus, type Spend, times } from "./spend.js";
import { closeHold, holdsOf, openHold } from "./waiting.js";

function amount(usd: number, tokens: number): Spend {
  return { microUsd: Math.round(usd * 1e6), unpricedTokens: tokens };
}

export function ceiling(limits: Limits): Spend {
  return amount(limits.budgetCeilingUsd, limits.budgetCeilingTokens);
}

export function startingBudget(limits: Limits): Spend {
  return atMost(amount(limits.startingBudgetUsd, limits.startingBudgetTokens), ceiling(limits));
}

function ownBudget(limits: Limits): Spend {
  return amount(limits.answerBudgetUsd, limits.answerBudgetTokens);
}

function dailyBudget(limits: Limits): Spend {
  return amount(limits.dailyBudgetUsd, limits.dailyBudgetTokens);
}

/** So that questions cannot drain a task, and a task that is out of money still hears its people. */
export function hasOwnBudget(job: Job): boolean {
  return isTalk(job) || job.kind === "quick";
}

/** Why a job's own budget does not let this call start, if it does not. */
export function ownBudgetFault(limits: Limits, { job, loop }: Effect, worstCase: Spend): Fault | null {
  const budget = ownBudget(limits);
  const after = plus(loop.spent, worstCase);
  if (!hasOwnBudget(job) || fits(after, budget)) return null;
  const setting = after.unpricedTokens > budget.unpricedTokens ? "Tokens" : "Usd";
  return { kind: "lasting", cause: sentence("talk.answerBudgetUsed", { setting }) };
}

export function reserved(task: Task): Spend {
  return task.effects.reduce(
    (sum, { job, state }) =>
      state.phase === "running" && !hasOwnBudget(job) ? plus(sum, state.reserved) : sum,
    nothing,
  );
}

export function affords(task: Task, worstCase: Spend): boolean {
  return fits(plus(plus(task.spent, reserved(task)), worstCase), task.budget);
}

/** The most that this effect may reserve: what is neither spent nor reserved, of its budget and of the day's. */
export function available(
  { task, policy: { limits } }: Decision,
  { job, loop }: Effect,
  today: { spent: Spend; reserved: Spend },
): Spend {
  const left = hasOwnBudget(job)
    ? minus(ownBudget(limits), loop.spent)
    : minus(task.budget, plus(reserved(task), task.spent));
  return atMost(left, minus(dailyBudget(limits), plus(today.spent, today.reserved)));
}

/** The budget that approving a brief grants. A follow-up's comes on top of what was spent before it. */
export function grantedBudget(task: Task, limits: Limits, estimate: Spend): Spend {
  const grant = atMost(atLeast(times(estimate, 2), startingBudget(limits)), ceiling(limits));
  return atLeast(task.closed.length > 0 ? plus(task.spent, grant) : grant, task.budget);
}

/** Why the installation's daily budget does not let this call start, if it does not. */
export function dailyFault(
  limits: Limits,
  today: { spent: Spend; reserved: Spend },
  worstCase: Spend,
): Fault | null {
  const daily = dailyBudget(limits);
  const after = plus(today.spent, worstCase);
  if (fits(worstCase, nothing) || fits(plus(after, today.reserved), daily)) return null;
  const setting =
    after.unpricedTokens + today.reserved.unpricedTokens > daily.unpricedTokens ? "Tokens" : "Usd";
  const cause = sentence("rules.dailyBudgetUsed", { setting });
  // If only other tasks' reservations are in the way, a retry may fit: most of each is given back in minutes.
  return fits(after, daily) ? { kind: "passing", cause, retryAfterMs: null } : { kind: "lasting", cause };
}

/** Lets calls that did not fit the budget start once they do. Asks for more only when no running call can free any. */
export function advanceBudget(d: Decision, estimateRest: (d: Decision) => Spend): void {
  const { task } = d;
  let largest: Spend | null = null;
  for (const effect of task.effects) {
    if (effect.state.phase !== "starved") continue;
    if (affords(task, effect.state.needs)) effect.state = { phase: "due" };
    else largest = atLeast(effect.state.needs, largest ?? nothing);
  }
  const [hold] = holdsOf(task, "budget");
  if (hold && !largest) closeHold(d, hold, { how: "outdated" });
  if (hold || !largest || !fits(reserved(task), nothing)) return;

  const shortfall = minus(plus(task.spent, largest), task.budget);
  const extension = atLeast(atMost(estimateRest(d), ceiling(d.policy.limits)), atLeast(shortfall, nothing));
  openHold(d, { kind: "budget", spent: task.spent, budget: task.budget, extension }, ["continue", "cancel"]);
}

export function extendBudget({ task }: Decision, { extension }: SubjectOf<"budget">): void {
  task.budget = plus(task.budget, extension);
}
