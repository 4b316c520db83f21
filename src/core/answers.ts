import { z } from "zod";
import { Brief } from "./intake/brief.js";
import type { CheckReport } from "./evidence/check.js";
import { Plan, type PlanRecord, StepSpec } from "./plan/plan.js";
import { Question } from "./thread/question.js";
import type { Ref, TreeRef } from "./kernel/ref.js";
import { Assessment, Finding, Review } from "./step/review.js";
import type { Channel } from "./task.js";
import type { Unreadable } from "./thread/material.js";

const Intake = z.object({
  decision: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("questions"), questions: z.array(Question) }),
    z.object({ kind: z.literal("quick") }),
    z.object({ kind: z.literal("brief"), brief: Brief }),
  ]),
});

/** Messages are named by their number, from 1; 0 is none. */
const Hearing = z.object({
  questions: z.array(
    z.object({
      number: z.number(),
      status: z.enum(["open", "answered", "disputed"]),
      answer: z.string(),
      message: z.number(),
    }),
  ),
  reply: z.string(),
  otherRequests: z.array(z.number()),
});

const Reading = z.object({
  intent: z.enum(["question", "courtesy", "change"]),
  reply: z.string(),
  constraint: z.string(),
  alters: z.enum(["nothing", "plan", "brief"]),
});

const Growth = z.object({
  reason: z.string(),
  questions: z.array(Question),
  steps: z.array(StepSpec),
  guidance: z.string(),
});

const Compensation = z.object({
  kind: z.enum(["approach", "role", "steps"]),
  guidance: z.string(),
  role: z.string(),
  steps: z.array(StepSpec),
});

/** The shapes that a role's `output` can name. A shape says nothing of truth: the rules judge each answer. */
export const outputs = {
  intake: Intake,
  hearing: Hearing,
  reading: Reading,
  plan: Plan,
  screen: z.object({ faults: z.array(Finding.omit({ severity: true })) }),
  review: Review,
  growth: Growth,
  compensation: Compensation,
  risks: z.object({ risks: z.array(Finding) }),
  assessment: Assessment,
};
type Output<K extends keyof typeof outputs> = z.infer<(typeof outputs)[K]>;

/** What each kind of job ends with. `existing` lists the named paths that are there, or are planned already. */
export interface Answers {
  read: { material: Ref; parts: number; unreadable: Unreadable[]; channel: Channel };
  digest: { text: string };
  intake: Output<"intake">;
  quick: { text: string };
  listen: Output<"hearing">;
  mention: Output<"reading">;
  prepare: { commit: string; survey: Ref };
  plan: PlanRecord;
  work: { summary: string };
  check: CheckReport;
  screen: Output<"screen">;
  review: Review;
  merge: { tree: TreeRef; conflicts: string[] };
  grow: Output<"growth"> & { existing: string[] };
  compensate: Output<"compensation"> & { existing: string[] };
  test: CheckReport;
  doubt: Output<"risks">;
  assess: Assessment;
  act: { succeeded: boolean; detail: string; url: string | null };
}

export type Answer = { [K in keyof Answers]: { job: K; value: Answers[K] } }[keyof Answers];
