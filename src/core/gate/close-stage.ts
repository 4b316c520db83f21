import { beginActions } from "../deliver/actions.js";
import type { Overrule } from "../hold.js";
import { type Decision, sure } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { closeHold, holdsOf } from "../kernel/waiting.js";
import { enterStage } from "../plan/replan.js";
import type { StageSummary } from "../plan/stage.js";
import { openStage, stageName, type Task } from "../task.js";

export function isLastStage(task: Task): boolean {
  return task.closed.length === task.route.length - 1;
}

/** After `verify` and after the last stage, but never twice for unchanged artifacts. */
export function needsAcceptance(task: Task): boolean {
  const { accepted } = task;
  const unchanged =
    accepted?.stands === true && accepted.tree === task.set.tree && accepted.brief === task.brief?.ref;
  return (stageName(task) === "verify" || isLastStage(task)) && !unchanged;
}

/** Closes the open stage. The task keeps only a reference to the stage's summary. */
export function closeStage(d: Decision, summary: Ref<StageSummary>): void {
  const { task } = d;
  d.facts.push({ type: "stageClosed", stage: sure(stageName(task), "a stage"), summary });
  const { before, beforeChanges } = openStage(task);
  task.closed.push({ summary, beforeChanges, before });
  task.stage = null;
}

export function leaveStage(d: Decision, summary: Ref<StageSummary>): void {
  closeStage(d, summary);
  if (d.task.closed.length < d.task.route.length) return enterStage(d);
  for (const gate of holdsOf(d.task, "greenGate")) closeHold(d, gate, { how: "done" });
  beginActions(d);
}

/** A result that was accepted earlier does not show this, so it has to be accepted again. */
export function overrule({ task }: Decision, what: Omit<Overrule, "stage">): void {
  task.overrules.push({ ...what, stage: task.closed.length });
  if (task.accepted) task.accepted.stands = false;
}

/** The gates whose steps and risks hold the findings that are still open, `current` last. */
export function gatesSoFar(task: Task, current: Ref<StageSummary> | null): Ref<StageSummary>[] {
  const closed = task.closed.flatMap(({ beforeChanges, summary }) => [beforeChanges, summary]);
  return [...closed, task.stage?.beforeChanges ?? null, current].filter((gate) => gate !== null);
}
