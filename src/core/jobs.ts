import { z } from "zod";
import { CallEnding, OutsideCall } from "./kernel/outside-call.js";
import { Comparison, type PullRequestReview } from "./branches/critique.js";
import { FeedbackEntry } from "./branches/feedback.js";
import { Place } from "./branches/place.js";
import { Text } from "../text/sentence.js";
import { Action } from "./deliver/delivery.js";
import { CheckReport } from "./evidence/check.js";
import { Survey } from "./intake/survey.js";
import { CitedText } from "./evidence/citation.js";
import { refTo, TextRef } from "./kernel/ref.js";
import { outputs } from "./model-outputs.js";
import { NoPlan, PlanRecord } from "./plan/plan.js";
import { Timing } from "./schedule/timing.js";
import { CheckedFiles } from "./step/checked-files.js";
import { TreeRef } from "./step/tree.js";
import { Channel } from "./thread/channel.js";
import { FileNotices, Material, Unreadable } from "./thread/material.js";

const ofStep = { step: z.string() };
/** The branch, commit or pull request that a question is about, or "". */
const startFrom = z.string().default("");
const { citations } = CitedText.shape;
const text = z.object({ text: z.string() });
const checked = CheckedFiles.extend({ report: CheckReport });
/** The numbers of the criteria whose quotation code did not find. */
const misquoted = { misquoted: z.array(z.number()) };
/** The paths named by new steps that are there already, or that an earlier step is to write. */
const existing = { existing: z.array(z.string()) };

/**
 * Every kind of job: whether a model does it, what it is about, and what it ends with. The compiler
 * then asks for its rule in `job-rules.ts`, and for the way it is done in `src/jobs/table.ts`.
 */
export const jobs = {
  read: {
    lane: "workspace",
    about: {},
    answer: z.object({
      material: refTo<Material>(),
      parts: z.number(),
      unreadable: z.array(Unreadable),
      noticed: z.array(FileNotices).optional(),
      names: z.record(z.string(), z.string()).optional(),
      /** Judged from the thread, for a task whose request has no words to go by. */
      language: z.string().optional(),
      channel: Channel,
    }),
  },
  digest: { lane: "model", about: { part: z.number() }, answer: text },
  intake: {
    lane: "model",
    about: {},
    answer: outputs.intake.extend({
      lessons: z.array(z.string()).optional(),
      citations: citations.optional(),
      /** The brief's schedule, if the calendar can read it. */
      timing: Timing.optional(),
    }),
  },
  quick: { lane: "model", about: { startFrom }, answer: CitedText },
  answer: { lane: "model", about: { question: TextRef, by: z.string(), startFrom }, answer: CitedText },
  listen: { lane: "model", about: { holdId: z.number(), revision: z.number() }, answer: outputs.hearing },
  mention: { lane: "model", about: {}, answer: outputs.reading.extend({ citations }) },
  replies: { lane: "model", about: { count: z.number() }, answer: outputs.replies },
  locate: {
    lane: "workspace",
    about: { repository: z.string(), named: z.string() },
    answer: z.object({
      place: Place.nullable(),
      /** Branches with a name like the one that was not found. */
      similar: z.array(z.string()),
      /** The failed CI jobs there, for a repair of CI. */
      failures: z.array(FeedbackEntry),
    }),
  },
  prepare: {
    lane: "workspace",
    about: { repository: z.string() },
    answer: z.object({
      commit: z.string(),
      survey: refTo<Survey>(),
      /** When the task had a base already: its working sets' trees on the new one, and the conflicts of the first. */
      carried: z.object({ trees: z.array(TreeRef), conflicts: z.array(z.string()) }).optional(),
    }),
  },
  compare: { lane: "workspace", about: {}, answer: Comparison },
  critique: {
    lane: "model",
    about: {},
    /** `misplaced` are the numbers, from 1, of findings whose line is not in the diff. */
    answer: outputs.critique.extend({ misplaced: z.array(z.number()) }),
  },
  prove: { lane: "workspace", about: {}, answer: z.object({ review: refTo<PullRequestReview>() }) },
  plan: { lane: "model", about: {}, answer: z.union([PlanRecord, NoPlan]) },
  smallPlan: { lane: "workspace", about: {}, answer: PlanRecord },
  work: { lane: "model", about: ofStep, answer: z.object({ summary: z.string() }) },
  check: { lane: "workspace", about: ofStep, answer: checked },
  screen: { lane: "model", about: ofStep, answer: outputs.screen },
  review: { lane: "model", about: ofStep, answer: outputs.review.extend(misquoted) },
  merge: {
    lane: "workspace",
    about: ofStep,
    answer: z.object({ tree: TreeRef, conflicts: z.array(z.string()) }),
  },
  grow: { lane: "model", about: ofStep, answer: outputs.growth.extend(existing) },
  compensate: { lane: "model", about: ofStep, answer: outputs.compensation.extend(existing) },
  test: { lane: "workspace", about: {}, answer: checked },
  recheck: { lane: "model", about: {}, answer: outputs.risks },
  doubt: { lane: "model", about: {}, answer: outputs.risks },
  assess: { lane: "model", about: {}, answer: outputs.assessment.extend(misquoted) },
  act: {
    lane: "workspace",
    about: { action: Action },
    answer: z.object({
      succeeded: z.boolean(),
      detail: Text,
      url: z.string().nullable(),
      pushed: z.object({ commit: z.string(), pullRequest: z.number() }).optional(),
      /** Nothing was pushed, because the branch is not where the files were checked. */
      moved: z.boolean().optional(),
    }),
  },
  call: {
    lane: "workspace",
    /** `held` is the id of the worker's effect that waits for it. */
    about: { ...ofStep, stepKey: z.string(), call: OutsideCall, held: z.number() },
    answer: CallEnding,
  },
} as const satisfies Record<string, { lane: "model" | "workspace"; about: z.ZodRawShape; answer: z.ZodType }>;

type Jobs = typeof jobs;
export type JobKind = keyof Jobs;
export type ModelJobKind = { [K in JobKind]: Jobs[K]["lane"] extends "model" ? K : never }[JobKind];

export type JobOf<Kind extends JobKind> = {
  [K in Kind]: { kind: K } & {
    -readonly [Field in keyof Jobs[K]["about"]]: z.infer<Jobs[K]["about"][Field]>;
  };
}[Kind];

/** What an effect is for. One job may take many effects: turns of a tool loop, and retries. */
export type Job = JobOf<JobKind>;

const variants = Object.entries(jobs).map(([kind, { about }]) =>
  z.object({ kind: z.literal(kind), ...about }),
);
export const Job = z.discriminatedUnion("kind", variants as never) as unknown as z.ZodType<Job>;

export type Answers = { [K in JobKind]: z.infer<Jobs[K]["answer"]> };
export type Answer = { [K in JobKind]: { job: K; value: Answers[K] } }[JobKind];

export function stepOf(job: Job): string | null {
  return "step" in job ? job.step : null;
}

/** Reading and answering what people write. It is paid for apart from the task, and goes on whatever the task does. */
export function isTalk({ kind }: Job): boolean {
  return kind === "mention" || kind === "replies" || kind === "answer";
}

/** Such a job runs at most once for each approval, and once it has begun nothing stops it. */
export function changesOutside(job: Job): job is JobOf<"act" | "call"> {
  return job.kind === "act" || job.kind === "call";
}
