import { sentence } from "../../text/sentence.js";
import type { Result } from "../events.js";
import type { Job } from "../jobs.js";
import { hasOwnBudget } from "../kernel/budget.js";
import { clip, type Decision, post, sure } from "../kernel/decision.js";
import { barredCommands, type Effect } from "../kernel/effect.js";
import { handleFault } from "../kernel/retries.js";
import { carryOn, newLoop } from "../kernel/scheduling.js";
import type { Limits } from "../policy.js";
import { gapReported } from "../step/growth.js";
import { workDone } from "../step/rounds.js";
import { draftOf } from "../step/step.js";
import { stepById } from "../task.js";

export function toolsAsked(
  d: Decision,
  effect: Effect,
  { transcript, reach }: Extract<Result, { type: "toolsAsked" }>,
): void {
  // Nothing outside changes without an approval that named the change, and none can name a tool call.
  if (reach === "outside") {
    return handleFault(d, effect, { kind: "lasting", cause: sentence("agent.outsideNotApproved") }, null);
  }
  carryOn(d, effect.job, { ...effect.loop, transcript, tools: true, reach, repair: null });
}

export function toolsRan(d: Decision, effect: Effect, result: Extract<Result, { type: "toolsRan" }>): void {
  const { job, loop } = effect;
  let earlier = loop.failedCommands;
  // Only a worker's tools change anything, or end its round.
  if (job.kind === "work") {
    const step = stepById(d.task, job.step);
    const draft = sure(draftOf(step), "a draft");
    if (draft.tree !== result.tree) earlier = [];
    draft.tree = result.tree;
    if (result.end?.kind === "finished") return workDone(d, step, result.end.summary, result.end.tests);
    if (result.end?.kind === "gap") return gapReported(d, step, result.end.question);
  }
  if (loop.turn >= maxTurns(d.policy.limits, job)) return endLoop(d, effect);

  const failedCommands = [...earlier, ...result.failedCommands].slice(-20);
  const next = { ...loop, turn: loop.turn + 1, transcript: result.transcript, tools: false, failedCommands };
  const known = barredCommands(loop);
  const barred = barredCommands(next).find((command) => !known.includes(command));
  if (job.kind === "work" && barred !== undefined) {
    post(d, {
      kind: "barred",
      step: stepById(d.task, job.step).title,
      command: clip(barred.replace(/^run /, ""), 500),
    });
  }
  carryOn(d, job, { ...next, browsed: result.browsed ?? loop.browsed });
}

/** At the bound on turns or tokens a worker's files are judged as they are; any other role has failed. */
export function endLoop(d: Decision, effect: Effect): void {
  if (effect.job.kind === "work") return workDone(d, stepById(d.task, effect.job.step), "");
  const cause = sentence("rules.noAnswerInTime");
  handleFault(d, { ...effect, loop: newLoop }, { kind: "lasting", cause }, null);
}

/** Someone is waiting for an answer or a first reaction, so those get only a short look around. */
export function maxTurns({ turnsPerRound, turnsPerAnswer }: Limits, job: Job): number {
  const short = hasOwnBudget(job) || job.kind === "intake";
  return short ? Math.min(turnsPerAnswer, turnsPerRound) : turnsPerRound;
}
