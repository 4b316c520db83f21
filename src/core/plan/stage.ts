import { z } from "zod";
import { Text } from "../../text/sentence.js";
import { CheckReport } from "../evidence/check.js";
import { StageName } from "../intake/brief.js";
import { type Ref, refTo } from "../kernel/ref.js";
import { Spend } from "../kernel/spend.js";
import { Assessment, Finding } from "../step/review.js";
import { Step } from "../step/step.js";
import { TreeRef } from "../step/tree.js";
import type { Constraint } from "../thread/constraints.js";
import { PlanRecord } from "./plan.js";

/** Everything that has passed so far. Sending back restores an earlier one. */
export const WorkingSet = z.object({
  tree: TreeRef,
  /** Test commands of the passed steps, which every later gate runs again. */
  tests: z.array(z.string()),
  /** Paths of the documents that belong in the result. */
  deliverables: z.array(z.string()),
});
export type WorkingSet = z.infer<typeof WorkingSet>;

export interface DecisionLog {
  /** One line for each step, as things stood when older entries were dropped. */
  checkpoint: string[];
  entries: string[];
  /** The whole log as it was before they were dropped. */
  folded: Ref<DecisionLog> | null;
}

export const DecisionLog: z.ZodType<DecisionLog> = z.object({
  checkpoint: z.array(z.string()),
  entries: z.array(z.string()),
  folded: refTo<DecisionLog>().nullable(),
});

/** What a gate found, as it is stored. It is also all that a closed stage keeps. */
export const StageSummary = z.object({
  name: StageName,
  steps: z.array(Step),
  /** Why the gate is red; none if it is green. */
  failures: z.array(Text),
  /** What the checks on `to` left unproven, without failing. */
  notShown: z.array(Text).default([]),
  risks: z.array(Finding),
  /** The `CheckReport` of the tests, run on `to`. */
  report: refTo<CheckReport>().nullable(),
  cost: Spend,
  from: TreeRef,
  to: TreeRef,
  /** The navigator's decisions, archived. */
  log: refTo<DecisionLog>(),
});
export type StageSummary = z.infer<typeof StageSummary>;

/** Why the navigator is asked for a plan. The reasons that people gave are constraints. */
export const PlanCause = z.enum(["entered", "rejected", "steered", "stuck", "redGate"]);
export type PlanCause = z.infer<typeof PlanCause>;

const StagePhase = z.discriminatedUnion("name", [
  z.object({ name: z.literal("planning"), cause: PlanCause }),
  z.object({
    name: z.literal("proposed"),
    steps: z.array(Step),
    minScore: z.number(),
    inputTokens: z.number().default(0),
  }),
  z.object({ name: z.literal("working") }),
  z.object({ name: z.literal("testing") }),
  z.object({ name: z.literal("doubting"), report: refTo<CheckReport>().nullable(), failures: z.array(Text) }),
  z.object({
    name: z.literal("red"),
    summary: refTo<StageSummary>(),
    report: refTo<CheckReport>().nullable(),
  }),
  z.object({
    name: z.literal("assessing"),
    summary: refTo<StageSummary>(),
    report: refTo<CheckReport>().nullable(),
  }),
  z.object({ name: z.literal("accepting"), summary: refTo<StageSummary>() }),
]);

/** The open stage. Its place in the route is the number of stages that are closed. */
export const Stage = z.object({
  phase: StagePhase,
  /** The newest `PlanRecord`, and its number. */
  plan: refTo<PlanRecord>().nullable(),
  version: z.number(),
  rejections: z.number(),
  /** Only ever steps of an approved plan, or of its growth. */
  steps: z.array(Step),
  minScore: z.number(),
  /** Passed tester steps whose failing tests the navigator has yet to see. */
  bugs: z.array(z.string()),
  log: DecisionLog,
  /** The `StageSummary` of its last gate, if that was red. The log has too little room for every reason. */
  redGate: refTo<StageSummary>().nullable(),
  /** The last result that was shown, once a person has asked for changes to it. */
  changing: z.object({ from: TreeRef, request: refTo<Constraint>().optional() }).nullable(),
  /** What the checks at its last gate failed on or left unproven, for the result to list. */
  notShown: z.array(Text).default([]),
  /** What rechecks found that does not turn its gate red. Its gate lists them with the sceptic's risks. */
  lesserConflicts: z.array(Finding).default([]),
  /** Its gate before any requested change. The sceptic does not look again, so those risks still stand. */
  beforeChanges: refTo<StageSummary>().nullable().default(null),
  /** A small task's passing review, as the table of criteria for the files that it saw. */
  reviewed: z.object({ tree: TreeRef, assessment: refTo<Assessment>() }).nullable().default(null),
  workedMs: z.number(),
  /** How far the stage may go before a person is asked. */
  allowance: z.object({ addedSteps: z.number(), steps: z.number(), workMs: z.number() }),
  before: WorkingSet,
  spentBefore: Spend,
});
export type Stage = z.infer<typeof Stage>;

export const ClosedStage = z.object({
  summary: refTo<StageSummary>(),
  beforeChanges: refTo<StageSummary>().nullable().default(null),
  before: WorkingSet,
});
