import { z } from "zod";
import { StageName } from "./intake/brief.js";
import { Job } from "./jobs.js";
import { CallRef, refTo } from "./kernel/ref.js";
import { Spend } from "./kernel/spend.js";
import { StageSummary } from "./plan/stage.js";
import { Brake, RoundPart, RoundRecord, StepRecord } from "./step/step.js";
import { Ending } from "./task.js";
import { Constraint } from "./thread/constraints.js";

const ofStep = { stage: StageName, step: z.string(), title: z.string(), role: z.string() };

/** What a decision concluded. Facts are stored with their event, and no rule reads them. */
export const Fact = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("effectSettled"),
    job: Job,
    stage: StageName.nullable(),
    cost: Spend,
    call: CallRef.nullable(),
    /** What it added to the task's working time. */
    workedMs: z.number(),
  }),
  z.object({ type: z.literal("holdOpened"), holdId: z.number(), kind: z.string(), waitedOn: z.boolean() }),
  /** Also for a closed hold, whose post has its id. */
  z.object({ type: z.literal("posted"), postId: z.number(), kind: z.string() }),
  z.object({ type: z.literal("constrained"), constraint: refTo<Constraint>() }),
  z.object({
    type: z.literal("roundEnded"),
    ...ofStep,
    failedAt: RoundPart.nullable(),
    record: refTo<RoundRecord>(),
  }),
  z.object({ type: z.literal("stepStuck"), ...ofStep, brake: Brake, rounds: z.array(refTo<RoundRecord>()) }),
  z.object({
    type: z.literal("stepPassed"),
    ...ofStep,
    how: z.enum(["reviewed", "reused", "overruled"]),
    score: z.number().nullable(),
    rounds: z.number(),
    record: refTo<StepRecord>(),
    cacheKey: z.string().nullable(),
  }),
  z.object({ type: z.literal("stageClosed"), stage: StageName, summary: refTo<StageSummary>() }),
  z.object({ type: z.literal("taskEnded"), ending: Ending }),
  /** This person tried to decide in words, and was pointed to the buttons. */
  z.object({ type: z.literal("hinted"), person: z.string() }),
]);
export type Fact = z.infer<typeof Fact>;
