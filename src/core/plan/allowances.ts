import type { Delivery } from "../deliver/delivery.js";
import type { SubjectOf } from "../hold.js";
import type { Decision } from "../kernel/decision.js";
import type { Effect } from "../kernel/effect.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { type Limits, minuteMs } from "../policy.js";
import { draftOf, isOver, type Step } from "../step/step.js";
import type { TreeRef } from "../step/tree.js";
import { openStage } from "../task.js";
import type { Stage } from "./stage.js";

export function newAllowance(limits: Limits): Stage["allowance"] {
  return {
    addedSteps: limits.addedStepsPerStage,
    steps: limits.stepsPerStage,
    workMs: limits.stageMinutes * minuteMs,
  };
}

type Running = Extract<Effect["state"], { phase: "running" }>;

/** Adds the part of an effect's time that has not been counted for another that ran beside it. */
export function countWork({ task, atMs }: Decision, finished: Running): number {
  const { clock, stage } = task;
  const uncounted = ({ sinceMs, uncountedMs }: Running): number =>
    uncountedMs + Math.max(0, atMs - Math.max(sinceMs, clock.countedToMs));
  const workedMs = uncounted(finished);
  // The other running effects' extra time counts only if they finish, since a lost one may have spanned downtime.
  for (const { state } of task.effects) {
    if (state.phase === "running") state.uncountedMs = Math.max(0, uncounted(state) - workedMs);
  }
  clock.countedToMs = Math.max(atMs, clock.countedToMs);
  clock.workedMs += workedMs;
  if (stage) stage.workedMs += workedMs;
  return workedMs;
}

/** What has passed, with the best version of each step that has not. */
export function soFar(tree: TreeRef, steps: Step[]): Delivery {
  const drafts = steps.flatMap((step) => {
    const draft = draftOf(step);
    const version = draft?.best ?? draft;
    return version && version.tree !== version.base
      ? [{ step: step.id, base: version.base, tree: version.tree }]
      : [];
  });
  return { kind: "soFar", tree, drafts };
}

function addedSteps({ steps }: Stage): number {
  return steps.filter(({ origin }) => origin === "growth").length;
}

export function advanceAllowances(d: Decision): void {
  const { task } = d;
  const stage = openStage(task);
  if (holdsOf(task, "limit").length > 0 || stage.steps.every(isOver)) return;
  const hold = (limit: SubjectOf<"limit">["limit"], reached: number): void => {
    const delivery = soFar(task.set.tree, stage.steps);
    openHold(d, { kind: "limit", limit, reached: Math.floor(reached), delivery }, ["continue", "cancel"]);
  };
  const { allowance } = stage;
  const added = addedSteps(stage);
  const counted = stage.steps.filter(({ origin }) => origin !== "change").length;
  if (added > allowance.addedSteps || counted > allowance.steps) hold("growth", added);
  else if (task.clock.workedMs >= task.clock.allowanceMs) hold("taskTime", task.clock.workedMs / minuteMs);
  else if (stage.workedMs >= allowance.workMs) hold("stageTime", stage.workedMs / minuteMs);
}

export function renewAllowance({ task, policy }: Decision, { limit, reached }: SubjectOf<"limit">): void {
  const stage = openStage(task);
  const fresh = newAllowance(policy.limits);
  if (limit === "growth") {
    // Counted from what the card showed: steps added since then were not part of this decision.
    stage.allowance.addedSteps = reached + fresh.addedSteps;
    stage.allowance.steps = Math.max(
      stage.allowance.steps,
      stage.steps.length - addedSteps(stage) + stage.allowance.addedSteps,
    );
    return;
  }
  stage.allowance.workMs = stage.workedMs + fresh.workMs;
  if (limit === "taskTime")
    task.clock.allowanceMs = task.clock.workedMs + policy.limits.taskMinutes * minuteMs;
}
