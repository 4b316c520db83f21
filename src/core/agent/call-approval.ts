import { sentence, type Text } from "../../text/sentence.js";
import type { Choice, SubjectOf } from "../hold.js";
import type { Job, JobOf } from "../jobs.js";
import { clipText, type Decision, post } from "../kernel/decision.js";
import type { Effect } from "../kernel/effect.js";
import type { Fault } from "../kernel/fault.js";
import { handleFault } from "../kernel/retries.js";
import { addEffect, carryOn, dropJobs, newLoop } from "../kernel/scheduling.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { grantedConnections } from "../plan/uses.js";
import { stepById, type Task } from "../task.js";
import { type CallEnding, isSameTool, type OutsideCall, type PastCall } from "../kernel/outside-call.js";

/**
 * A worker's batch has asked for a call that changes something outside. The batch is held until the
 * call has ended, and then runs again only to hand that ending to the model.
 */
export function callAsked(d: Decision, effect: Effect, call: OutsideCall): void {
  const { job, loop } = effect;
  const step = job.kind === "work" ? stepById(d.task, job.step) : null;
  if (!step?.uses.includes(call.connection)) {
    const fault = { kind: "lasting", cause: sentence("agent.outsideNotApproved") } as const;
    return handleFault(d, { ...effect, loop: newLoop }, fault, null);
  }
  const stepKey = `${step.spec}/${step.id}`;
  const ofTool = callsSoFar(d.task).filter((past) => isSameTool(past.call, call));
  const same = ofTool.filter((past) => past.call.arguments === call.arguments);
  // Each round starts a new conversation, in which the worker may well ask for the same again.
  const own = same.find((past) => past.stepKey === stepKey && past.outcome !== "failed");
  if (own) {
    const { outcome, output, cause } = own;
    return carryOn(d, job, { ...loop, called: { outcome, output, cause, before: true } });
  }
  const { id } = addEffect(d, { job, loop, dueAtMs: d.atMs, faults: null, state: { phase: "held" } });
  // Code cannot tell a reworded repeat from a new call, so the person is told of any that is still unknown.
  const earlier =
    same.find(({ outcome }) => outcome === "succeeded") ??
    ofTool.find(({ outcome }) => outcome === "unknown") ??
    same.at(-1);
  const subject: SubjectOf<"call"> = {
    kind: "call",
    step: step.id,
    stepKey,
    call,
    held: id,
    title: step.title,
    earlier: earlier?.outcome ?? null,
  };
  openHold(d, subject, ["approve", "skip", "cancel"]);
}

/** A call can outlive the plan that it was approved under. Until it ends, nobody knows its outcome. */
function callsSoFar({ calls, effects, requests }: Task): PastCall[] {
  const running = effects.flatMap(({ job }): PastCall[] => {
    if (job.kind !== "call") return [];
    const { call, stepKey } = job;
    return [{ call, stepKey, request: requests.length, outcome: "unknown", output: null, cause: null }];
  });
  return [...calls, ...running];
}

/** The hold is gone by now, and nothing else makes this job, so one approval starts one attempt. */
export function callChosen(
  d: Decision,
  { step, stepKey, call, held }: SubjectOf<"call">,
  choice: Choice,
): void {
  const job = { kind: "call", step, stepKey, call, held } as const;
  if (choice.name === "approve") carryOn(d, job, newLoop);
  else callEnded(d, job, { outcome: "declined", output: null, cause: null });
}

/** Asked before the call starts, since a grant can be withdrawn while its card waits. */
export function connectionFault({ task, policy }: Decision, job: Job): Fault | null {
  if (job.kind !== "call" || grantedConnections(task, policy).includes(job.call.connection)) return null;
  return { kind: "lasting", cause: sentence("connections.off", { name: job.call.connection }) };
}

/** Reported in every case, also when the task has been cancelled or steered since the call began. */
export function callEnded(d: Decision, { call, stepKey, held }: JobOf<"call">, given: CallEnding): void {
  const { task } = d;
  const ending = { ...given, cause: given.cause && clipText(given.cause, 300) };
  task.calls.push({ ...ending, call, stepKey, request: task.requests.length });
  if (ending.outcome !== "declined") post(d, { kind: "called", call, ...ending });
  if (ending.output !== null) task.hasReadPrivate = true;
  const batch = task.effects.find(({ id }) => id === held);
  if (!batch) return;
  batch.loop = { ...batch.loop, called: { ...ending, before: false } };
  batch.state = { phase: "due" };
  batch.dueAtMs = d.atMs;
}

/** A call's arguments were written before this change, so its worker starts again and asks anew. */
export function outdateWaitingCalls(d: Decision): void {
  const steps = holdsOf(d.task, "call").map(({ subject }) => subject.step);
  dropJobs(d, (job) => job.kind === "work" && steps.includes(job.step));
}

/** Calls that the result cannot be taken to include. A failure is made good by a later success of its tool. */
export function callsNotShown({ calls, requests }: Task): Text[] {
  const recent = calls.filter(({ request }) => request === requests.length);
  return recent.flatMap(({ call, outcome }, at) => {
    const madeGood =
      outcome === "failed" &&
      recent.slice(at).some((later) => later.outcome === "succeeded" && isSameTool(later.call, call));
    return outcome === "succeeded" || madeGood
      ? []
      : [sentence("connections.ended", { name: `${call.tool} (${call.connection})`, outcome })];
  });
}
