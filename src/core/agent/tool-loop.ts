import { sentence, type Text } from "../../text/sentence.js";
import type { Result } from "../events.js";
import { withSourcesRead } from "../evidence/source.js";
import type { Job } from "../jobs.js";
import { hasOwnBudget } from "../kernel/budget.js";
import { clip, type Decision, post, sure } from "../kernel/decision.js";
import type { Effect } from "../kernel/effect.js";
import { handleFault } from "../kernel/retries.js";
import { carryOn, newLoop } from "../kernel/scheduling.js";
import type { Limits } from "../policy.js";
import { getStuck } from "../step/give-up.js";
import { gapReported } from "../step/growth.js";
import { workDone } from "../step/rounds.js";
import { type Brake, draftOf } from "../step/step.js";
import { stepById } from "../task.js";
import { barredCalls, repeatedCall, withFailures } from "./brakes.js";

export function toolsAsked(
  d: Decision,
  effect: Effect,
  { transcript, reach }: Extract<Result, { type: "toolsAsked" }>,
): void {
  // Only a step whose plan was approved may ask to change something outside.
  if (reach === "outside" && effect.job.kind !== "work") {
    return handleFault(d, effect, { kind: "lasting", cause: sentence("agent.outsideNotApproved") }, null);
  }
  carryOn(d, effect.job, { ...effect.loop, transcript, tools: true, called: null, repair: null });
}

export function toolsRan(d: Decision, effect: Effect, result: Extract<Result, { type: "toolsRan" }>): void {
  const { job, loop } = effect;
  if (result.sources) d.task.sources = withSourcesRead(d.task.sources, result.sources);
  if (result.browsed || result.used?.length) d.task.hasReadPrivate = true;
  let earlier = loop.failedCalls;
  // Only a worker's tools change anything, or end its round.
  if (job.kind === "work") {
    const step = stepById(d.task, job.step);
    const draft = sure(draftOf(step), "a draft");
    if (draft.tree !== result.tree) earlier = [];
    draft.tree = result.tree;
    if (result.end?.kind === "finished") return workDone(d, step, result.end.summary, result.end.tests);
    if (result.end?.kind === "gap") return gapReported(d, step, result.end.question);
  }
  const failedCalls = withFailures(earlier, result.failedCalls);
  const next = { ...loop, turn: loop.turn + 1, transcript: result.transcript, tools: false, failedCalls };
  const call = repeatedCall(next);
  if (call !== undefined)
    return stopLoop(d, effect, "repeatedCall", sentence("agent.repeatedCall", { call }));
  if (loop.turn >= maxTurns(d.policy.limits, job))
    return stopLoop(d, effect, "outOfTurns", sentence("rules.noAnswerInTime"));

  const known = barredCalls(loop);
  const barred = barredCalls(next).find((other) => !known.includes(other));
  if (job.kind === "work" && barred !== undefined) {
    post(d, {
      kind: "barred",
      step: stepById(d.task, job.step).title,
      command: clip(barred.replace(/^run /, ""), 500),
    });
  }
  carryOn(d, job, { ...next, browsed: result.browsed ?? loop.browsed });
}

/** A worker's half-done files are not judged, since the verdict would hide the cause. Any other role has failed. */
function stopLoop(d: Decision, effect: Effect, brake: Brake, cause: Text): void {
  if (effect.job.kind === "work") return getStuck(d, stepById(d.task, effect.job.step), brake);
  handleFault(d, { ...effect, loop: newLoop }, { kind: "lasting", cause }, null);
}

/** Someone is waiting for an answer or a first reaction, so those get only a short look around. */
export function maxTurns({ turnsPerRound, turnsPerAnswer }: Limits, job: Job): number {
  const short = hasOwnBudget(job) || job.kind === "intake";
  return short ? Math.min(turnsPerAnswer, turnsPerRound) : turnsPerRound;
}
