import { callEnded } from "./agent/call-approval.js";
import { answerRequest, replyTo } from "./answer/answer.js";
import type { Browsed } from "./browsed.js";
import { compared, critiqued, proved } from "./branches/review.js";
import { located, prepared } from "./branches/start.js";
import { assessed } from "./deliver/acceptance.js";
import { actionEnded } from "./deliver/actions.js";
import { doubted, tested } from "./gate/gate.js";
import { intakeAnswered } from "./intake/request.js";
import type { Answer, Answers, JobKind, JobOf } from "./jobs.js";
import type { Decision } from "./kernel/decision.js";
import type { Effect } from "./kernel/effect.js";
import type { Fault } from "./kernel/fault.js";
import { planned, smallTaskPlanned } from "./plan/approval.js";
import { notPlanned } from "./plan/no-plan.js";
import { grown } from "./step/growth.js";
import { merged } from "./step/progress.js";
import { checked, reviewed, screened, workDone } from "./step/rounds.js";
import type { Step } from "./step/step.js";
import { compensated } from "./step/stuck.js";
import { stepById } from "./task.js";
import { heard } from "./thread/discussion.js";
import { digested, threadRead } from "./thread/reading.js";
import { rechecked } from "./thread/recheck.js";
import { mentionRead, repliesRead } from "./thread/steering.js";

/** A rule that returns a fault has changed nothing. `repaired` says that this answer is a second try. */
type Rule<K extends JobKind> = (
  d: Decision,
  answer: Answers[K],
  job: JobOf<K>,
  repaired: boolean,
  browsed: Browsed | null,
) => Fault | void;

function onStep<Value>(
  rule: (d: Decision, step: Step, answer: Value) => Fault | void,
): (d: Decision, answer: Value, job: { step: string }) => Fault | void {
  return (d, answer, job) => rule(d, stepById(d.task, job.step), answer);
}

const rules: { [K in JobKind]: Rule<K> } = {
  read: threadRead,
  digest: (d, { text }, { part }) => digested(d, part, text),
  intake: (d, answer, _job, _repaired, browsed) => intakeAnswered(d, answer, browsed),
  quick: (d, answer, _job, _repaired, browsed) => answerRequest(d, answer, browsed),
  answer: (d, answer, { question }, _repaired, browsed) => replyTo(d, question, answer, browsed),
  listen: (d, hearing, job) => heard(d, job, hearing),
  mention: mentionRead,
  replies: (d, reading, { count }) => repliesRead(d, count, reading),
  locate: located,
  prepare: prepared,
  compare: compared,
  critique: (d, critique, _job, repaired) => critiqued(d, critique, repaired),
  prove: proved,
  plan: (d, answer) => ("steps" in answer ? planned(d, answer) : notPlanned(d, answer)),
  smallPlan: smallTaskPlanned,
  work: onStep((d, step, { summary }) => workDone(d, step, summary)),
  check: onStep(checked),
  screen: onStep(screened),
  review: (d, review, { step }, repaired) => reviewed(d, stepById(d.task, step), review, repaired),
  merge: onStep(merged),
  grow: onStep(grown),
  compensate: onStep(compensated),
  test: tested,
  recheck: rechecked,
  doubt: (d, { risks }) => doubted(d, risks),
  assess: (d, assessment, _job, repaired) => assessed(d, assessment, repaired),
  act: (d, { succeeded, ...rest }, { action }) =>
    actionEnded(d, action, { outcome: succeeded ? "succeeded" : "failed", ...rest }),
  call: (d, ending, job) => callEnded(d, job, ending),
};

/** Hands an answer to the rule that asked for it. */
export function applyAnswer(d: Decision, { job, loop }: Effect, answer: Answer): Fault | void {
  if (answer.job !== job.kind) throw new Error(`A ${job.kind} job was given a ${answer.job} answer.`);
  return (rules[job.kind] as Rule<JobKind>)(d, answer.value, job, loop.repair !== null, loop.browsed);
}
