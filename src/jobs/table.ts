import type { Job, JobKind, ModelJobKind } from "../core/jobs.js";
import { actJob } from "./act.js";
import { assessJob } from "./assess.js";
import { callJob } from "./call.js";
import { checkJob } from "./check.js";
import { compareJob } from "./compare.js";
import { compensateJob } from "./compensate.js";
import { critiqueJob } from "./critique.js";
import type { CodeJob, ModelJob } from "./definition.js";
import { digestJob } from "./digest.js";
import { doubtJob } from "./doubt.js";
import { growJob } from "./grow.js";
import { intakeJob } from "./intake.js";
import { listenJob } from "./listen.js";
import { locateJob } from "./locate.js";
import { mentionJob } from "./mention.js";
import { mergeJob } from "./merge.js";
import { planJob } from "./plan.js";
import { prepareJob } from "./prepare.js";
import { proveJob } from "./prove.js";
import { answerJob, quickJob } from "./quick.js";
import { readJob } from "./read.js";
import { recheckJob } from "./recheck.js";
import { repliesJob } from "./replies.js";
import { reviewJob } from "./review.js";
import { screenJob } from "./screen.js";
import { smallPlanJob } from "./small-plan.js";
import { testJob } from "./test.js";
import { workJob } from "./work.js";

/** How each job is done. Its lane in the core decides which kind of definition the compiler takes. */
export const jobTable: { [K in JobKind]: K extends ModelJobKind ? ModelJob<K> : CodeJob<K> } = {
  read: readJob,
  digest: digestJob,
  intake: intakeJob,
  quick: quickJob,
  answer: answerJob,
  listen: listenJob,
  mention: mentionJob,
  replies: repliesJob,
  locate: locateJob,
  prepare: prepareJob,
  compare: compareJob,
  critique: critiqueJob,
  prove: proveJob,
  plan: planJob,
  smallPlan: smallPlanJob,
  work: workJob,
  check: checkJob,
  screen: screenJob,
  review: reviewJob,
  merge: mergeJob,
  grow: growJob,
  compensate: compensateJob,
  test: testJob,
  recheck: recheckJob,
  doubt: doubtJob,
  assess: assessJob,
  act: actJob,
  call: callJob,
};

export function definitionOf(job: Job): ModelJob<JobKind> | CodeJob<JobKind> {
  return jobTable[job.kind] as ModelJob<JobKind> | CodeJob<JobKind>;
}

export function modelJobOf(job: Job): ModelJob<JobKind> {
  const definition = definitionOf(job);
  if ("run" in definition) throw new Error(`No model does a ${job.kind} job.`);
  return definition;
}
