import { z } from "zod";
import { CheckReport } from "../evidence/check.js";
import type { TestReason } from "../evidence/expectations.js";
import { refTo, TextRef } from "../kernel/ref.js";
import type { StepSpecs } from "../plan/plan.js";
import { Question } from "../thread/question.js";
import { Issue, Review, Severity } from "./review.js";
import { TreeRef } from "./tree.js";

export const RoundPart = z.enum(["checks", "screen", "review", "merge"]);
export type RoundPart = z.infer<typeof RoundPart>;

/** One round, as it is stored. */
export const RoundRecord = z.object({
  round: z.number(),
  base: TreeRef,
  tree: TreeRef,
  /** Null on a pass. */
  failedAt: RoundPart.nullable(),
  score: z.number().nullable(),
  /** Those first raised in this round. */
  issues: z.array(Issue),

  reviews: z.array(refTo<Review>()),

  report: refTo<CheckReport>().nullable(),
});
export type RoundRecord = z.infer<typeof RoundRecord>;

/** An issue's text is in the record of the round that raised it. */
export const OpenIssue = z.object({
  id: z.string(),
  severity: Severity,
  from: RoundPart,
  /** Equal for a check that fails in the same way again. */
  fingerprint: z.string(),
});
export type OpenIssue = z.infer<typeof OpenIssue>;

const Version = z.object({
  /** The working set that the work started from. The artifact is what `tree` changes in it. */
  base: TreeRef,
  tree: TreeRef,
  /** The worker's own account. */
  summary: TextRef.nullable(),
  /** Its checks, once they have run. */
  checked: z
    .object({
      report: refTo<CheckReport>(),
      tests: z.array(z.string()),
      foundBug: z.boolean(),
      /** The documents that a requested change adds to the result. */
      delivers: z.array(z.string()).default([]),
    })
    .nullable(),
});

/** Why the worker let tests go, from each round in which it said so. */
const reasons = z.array(refTo<TestReason[]>()).default([]);

/** A step's work in progress. */
export const Draft = Version.extend({
  reasons,
  round: z.number(),
  lastRound: z.number(),
  rounds: z.array(refTo<RoundRecord>()),
  open: z.array(OpenIssue),
  /** Ids of the issues that this round's worker was asked to fix. */
  handed: z.array(z.string()),
  /** Its `open` are the issues of that version, some of which a later one may have fixed. */
  best: Version.extend({ score: z.number(), open: z.array(OpenIssue).optional() }).nullable(),
  roundsSinceBest: z.number(),
  /** The worker has been told once that it broke an earlier step's check. */
  toldOfEarlierChecks: z.boolean().default(false),
  /** Issues raised so far. */
  caught: z.number(),
  /** What the navigator or a person said to do differently. */
  guidance: TextRef.nullable(),
  /** All that people have said to do differently, which no later guidance replaces. */
  directions: z.array(TextRef).default([]),
  /** The key to cache a passed result under. Null once a gap, a constraint or a conflict has shaped the work. */
  cacheKey: z.string().nullable(),
});
export type Draft = z.infer<typeof Draft>;

export const Brake = z.enum([
  "outOfRounds",
  "noProgress",
  "sameIssues",
  "tooManyGaps",
  "outOfTurns",
  "repeatedCall",
]);
export type Brake = z.infer<typeof Brake>;

const PassResult = z.object({
  how: z.enum(["reviewed", "reused", "overruled"]),
  score: z.number().nullable(),
});
export type PassResult = z.infer<typeof PassResult>;

/** A passed step, as it is stored. */
export const StepRecord = Version.extend({
  reasons,
  rounds: z.array(refTo<RoundRecord>()),
  /** Ids of the issues that were still open. */
  open: z.array(z.string()).default([]),
});
export type StepRecord = z.infer<typeof StepRecord>;

const draft = Draft;
export const StepState = z.discriminatedUnion("phase", [
  /** It has a draft when it waits for steps that were added on its behalf. */
  z.object({ phase: z.literal("waiting"), draft: draft.nullable() }),
  z.object({ phase: z.literal("working"), draft }),
  /** `recalledScore` is set for a result that is being reused. */
  z.object({ phase: z.literal("checking"), draft, recalledScore: z.number().nullable() }),
  z.object({ phase: z.literal("screening"), draft }),
  /** `first` is set while the second reviewer has it. */
  z.object({ phase: z.literal("reviewing"), draft, first: Review.nullable() }),
  z.object({ phase: z.literal("merging"), draft, pass: PassResult }),
  /** The navigator is deciding what to do about the worker's `Question`. */
  z.object({ phase: z.literal("gap"), draft, question: refTo<Question>() }),
  z.object({ phase: z.literal("asking"), draft }),
  z.object({ phase: z.literal("stuck"), draft, brake: Brake }),
  z.object({
    phase: z.literal("passed"),
    pass: PassResult,
    rounds: z.number(),
    caught: z.number(),
    record: refTo<StepRecord>(),
  }),
  z.object({ phase: z.literal("setAside"), draft, brake: Brake }),
  /** `rounds` are the `RoundRecord`s of what was tried before. */
  z.object({ phase: z.literal("skipped"), by: z.string(), rounds: z.array(refTo<RoundRecord>()) }),
]);
export type StepState = z.infer<typeof StepState>;

/** What the rules need of a step. The rest is in its `StepSpec`. */
export const Step = z.object({
  id: z.string(),
  title: z.string(),
  role: z.string(),

  spec: refTo<StepSpecs>(),
  origin: z.enum(["plan", "growth", "change"]),
  needs: z.array(z.string()),
  criteria: z.number(),
  delivers: z.array(z.string()),
  uses: z.array(z.string()).default([]),
  /** The step's own approval takes away `risky` and `ungranted`; `compensated` is added by the navigator's one try. */
  flags: z.array(z.enum(["critical", "risky", "ungranted", "secondReview", "namesCode", "compensated"])),
  gaps: z.number(),
  state: StepState,
});
export type Step = z.infer<typeof Step>;

export function draftOf({ state }: Step): Draft | null {
  return "draft" in state ? state.draft : null;
}

/** Nothing more will happen to it in this plan. */
export function isOver({ state }: Step): boolean {
  return state.phase === "passed" || state.phase === "setAside" || state.phase === "skipped";
}
