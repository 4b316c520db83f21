import { beginActions } from "../deliver/actions.js";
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
    accepted !== null && accepted.tree === task.set.tree && accepted.brief === task.brief?.ref;
  return (stageName(task) === "verify" || isLastStage(task)) && !unchanged;
}

/** The stage shrinks to its summary. */
export function closeStage(d: Decision, summary: Ref<StageSummary>): void {
  const { task } = d;
  d.facts.push({ type: "stageClosed", stage: sure(stageName(task), "a stage"), summary });
  task.closed.push({ summary, before: openStage(task).before });
  task.stage = null;
}

export function leaveStage(d: Decision, summary: Ref<StageSummary>): void {
  closeStage(d, summary);
  if (d.task.closed.length < d.task.route.length) return enterStage(d);
  for (const gate of holdsOf(d.task, "greenGate")) closeHold(d, gate, { how: "done" });
  beginActions(d);
}
