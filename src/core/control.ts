import type { Text } from "../text/sentence.js";
import type { PersonEvent } from "./events.js";
import { type Decision, ignored, post, type Refusal } from "./kernel/decision.js";
import { dropJobs } from "./kernel/scheduling.js";
import { closeHold, refuseUnlessDecider, unpause } from "./kernel/waiting.js";
import { soFar } from "./plan/allowances.js";
import type { Ending } from "./task.js";

type EventOf<T> = Extract<PersonEvent, { type: T }>;

/** Pause is a flag beside the phase, so these three work in every state. */
export function control(
  d: Decision,
  { type, by }: EventOf<"paused" | "resumed" | "cancelled">,
): Refusal | void {
  const { task } = d;
  const refusal = refuseUnlessDecider(task, by);
  if (refusal) return refusal;
  if (task.phase.name === "ended") return { reason: "ended" };
  if (type === "cancelled") return cancel(d, by.id);
  if ((type === "paused") === (task.paused !== null)) return ignored;
  if (type === "paused") task.paused = { why: "asked", by: by.id };
  else unpause(d);
}

export function cancel(d: Decision, by: string): void {
  const { task } = d;
  const closure = { how: "cancelled", by } as const;
  dropJobs(d, () => true, closure);
  for (const hold of task.holds) closeHold(d, hold, closure);
  task.unread = [];
  task.reread = false;
  task.git.following = null;
  task.git.answering = [];
  // An ended task gets here by Cancel on the fault card of a later mention. How the task ended does not change.
  if (task.phase.name === "ended") return;
  const delivered = task.accepted?.tree === task.set.tree;
  post(d, {
    kind: "cancelled",
    by,
    delivery: soFar(delivered ? null : task.set.tree, task.stage?.steps ?? []),
  });
  endTask(d, "cancelled");
}

export function endTask({ task, atMs, facts }: Decision, ending: Ending): void {
  task.phase = { name: "ended", ending, atMs };
  task.paused = null;
  task.approvedAllBy = null;
  facts.push({ type: "taskEnded", ending });
}

export function handOver(d: Decision, { to, by }: EventOf<"handedOver">): Refusal | void {
  const { task } = d;
  const refusal = refuseUnlessDecider(task, by);
  if (refusal) return refusal;
  if (to.standing !== "member") return { reason: "cannotTakeOver" };
  if (to.id === task.requester) return ignored;
  task.requester = to.id;
  post(d, { kind: "handedOver", by: by.id, to: to.id });
}

export function loseThread({ task, atMs }: Decision, cause: Text): Refusal | void {
  if (task.phase.name === "ended" || task.paused?.why === "threadLost") return ignored;
  const askedBy = task.paused?.why === "asked" ? task.paused.by : null;
  task.paused = { why: "threadLost", askedBy, cause, atMs };
}

export function regainThread(d: Decision): void {
  const { paused } = d.task;
  if (paused?.why !== "threadLost") return;
  if (paused.askedBy === null) unpause(d);
  else d.task.paused = { why: "asked", by: paused.askedBy };
}
