import { z } from "zod";
import { Critique } from "./branches/critique.js";
import { Brief } from "./intake/brief.js";
import { Planning, SmallStep, StepSpec } from "./plan/plan.js";
import { Assessment, Finding, Review } from "./step/review.js";
import { Question } from "./thread/question.js";

const { startFrom } = Brief.shape;

const unbriefed = [
  z.object({ kind: z.literal("questions"), questions: z.array(Question) }),
  z.object({ kind: z.literal("answer"), text: z.string() }),
  z.object({ kind: z.literal("quick"), startFrom }),
] as const;

const Briefed = z.object({
  kind: z.literal("brief"),
  brief: Brief,
  step: SmallStep.nullable().default(null).meta({ default: undefined }),
});

const Intake = z.object({ decision: z.discriminatedUnion("kind", [...unbriefed, Briefed]) });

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

const change = { constraint: z.string(), alters: z.enum(["nothing", "plan", "brief"]) };

const Reading = z.object({
  intent: z.enum(["question", "lookUp", "courtesy", "change"]),
  reply: z.string(),
  startFrom,
  ...change,
});

const Replies = z.object({
  changes: z.array(z.object({ message: z.number(), ...change })),
  decidesInWords: z.boolean(),
  reply: z.string(),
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
  replies: Replies,
  plan: Planning,
  screen: z.object({ faults: z.array(Finding.omit({ severity: true })) }),
  review: Review,
  critique: Critique,
  growth: Growth,
  compensation: Compensation,
  risks: z.object({ risks: z.array(Finding) }),
  assessment: Assessment,
};

const steps = z.array(StepSpec.omit({ uses: true }));
const step = SmallStep.omit({ uses: true }).nullable();

/** What a model is asked for where there is nothing to use, so that no tokens go on the field. */
export const outputsWithoutUses: Record<keyof typeof outputs, z.ZodType> = {
  ...outputs,
  intake: z.object({ decision: z.discriminatedUnion("kind", [...unbriefed, Briefed.extend({ step })]) }),
  plan: Planning.extend({ steps }),
  growth: Growth.extend({ steps }),
  compensation: Compensation.extend({ steps }),
};
