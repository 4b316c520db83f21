import { z } from "zod";
import { Brief } from "../intake/brief.js";
import { refTo, TextRef } from "../kernel/ref.js";
import { Spend } from "../kernel/spend.js";
import { PlanRecord } from "../plan/plan.js";
import { Size } from "../plan/size.js";
import { Constraint } from "../thread/constraints.js";
import { Timing } from "./timing.js";

const terms = {
  timing: Timing,
  estimate: Spend,
  /** The budget of each run. */
  cap: Spend,
  size: Size,
  repository: z.string().nullable(),
  by: z.string(),
};

/** A schedule as it was approved, in the task that proposed it. `holdId` is the card that showed it. */
export const ApprovedSchedule = z.object({
  ...terms,
  holdId: z.number(),
  requests: z.array(TextRef),
  constraints: z.array(refTo<Constraint>()),
  brief: refTo<Brief>(),
  plan: refTo<PlanRecord>(),
});
export type ApprovedSchedule = z.infer<typeof ApprovedSchedule>;

/** The same with its blobs read, so that it outlives that task. It is all that a run starts from. */
export const StandingApproval = z.object({
  ...terms,
  requests: z.array(z.string()),
  constraints: z.array(Constraint),
  brief: Brief,
  plan: PlanRecord,
});
export type StandingApproval = z.infer<typeof StandingApproval>;

/** What a task keeps of the schedule that started it. */
export const ScheduledRun = z.object({
  /** The thread in which the schedule was approved. */
  origin: z.string().nullable(),
  approvedBy: z.string(),
  /** The approval covers this brief in this repository, and no other. */
  brief: refTo<Brief>(),
  repository: z.string().nullable(),
  /** A member has clicked or written here. */
  seen: z.boolean(),
});
