import { z } from "zod";
import { Browsed } from "../browsed.js";
import { Job, jobs } from "../jobs.js";
import { Meter } from "./meter.js";
import { CallEnding } from "./outside-call.js";
import { TranscriptRef } from "./ref.js";
import { nothing, Spend } from "./spend.js";

/** How far a tool reaches, least first: it only reads, changes the task's own files, or changes something outside. */
export const Reach = z.enum(["read", "workspace", "outside"]);
export type Reach = z.infer<typeof Reach>;

/** Where a model job stands in its tool loop. */
export const Loop = z.object({
  turn: z.number(),
  /** Null until the first answer. */
  transcript: TranscriptRef.nullable(),
  /** The last answer asked for tools, so this effect runs them. */
  tools: z.boolean(),
  /** How the outside call that they asked for has ended. `before` says that the step had asked for it already. */
  called: CallEnding.extend({ before: z.boolean() }).nullable().default(null),
  /** One entry for each failure of a tool call since the tree last changed. */
  failedCalls: z.array(z.string()),
  /** A transcript that has grown too long to be continued. */
  outgrown: TranscriptRef.nullable().default(null),
  /** Set once a server has refused a request for its size: how much to send at most, answer included. */
  windowTokens: z.number().nullable().default(null),
  /** What was wrong with the last answer, for the model to put right. */
  repair: z.string().nullable(),
  /** An answer was cut off, so the model gets more room. */
  roomy: z.boolean(),
  /** Set once a named commit is found, or a batch of tools has needed the base, so that every turn sees the same files. */
  browsed: Browsed.nullable().default(null),
  /** On this job so far, if it has a budget of its own. */
  spent: Spend.default(nothing),
});
export type Loop = z.infer<typeof Loop>;

/** At most one model request, one batch of tool calls, or one piece of plain work. Each attempt has its own id. */
export const Effect = z.object({
  id: z.number(),
  job: Job,
  loop: Loop,
  dueAtMs: z.number(),
  /** Passing faults in a row, `restarts` among them. `told` says that the thread has been told of the outage. */
  faults: z
    .object({
      count: z.number(),
      restarts: z.number().optional(),
      sinceMs: z.number(),
      told: z.boolean().optional(),
    })
    .nullable(),
  state: z.discriminatedUnion("phase", [
    z.object({ phase: z.literal("due") }),
    /** Its worst case does not fit in the budget yet, even with the least room for output. */
    z.object({ phase: z.literal("starved"), needs: Spend }),
    /** When `awaited` is false its result will be dropped, and it stays only so that its cost is charged. */
    z.object({
      phase: z.literal("running"),
      sinceMs: z.number(),
      /** Time that it ran before `clock.countedToMs`, and that is not yet counted through a parallel effect. */
      uncountedMs: z.number(),
      reserved: Spend,
      /** Set for a model call. */
      meter: Meter.optional(),
      awaited: z.boolean(),
    }),
    /** Its tools asked for an outside call, which has yet to be decided or to end. */
    z.object({ phase: z.literal("held") }),
    /** A person has been asked whether to retry. */
    z.object({ phase: z.literal("failed") }),
  ]),
});
export type Effect = z.infer<typeof Effect>;

/** An answer about a named commit begins by looking for it, and does so again whenever its loop starts afresh. */
export function nameToSeek({ job, loop }: Effect): string | null {
  return "startFrom" in job && job.startFrom !== "" && loop.browsed === null ? job.startFrom : null;
}

export function callsModel(effect: Effect): boolean {
  return jobs[effect.job.kind].lane === "model" && !effect.loop.tools && nameToSeek(effect) === null;
}

export function isAwaited({ state }: Effect): boolean {
  return state.phase !== "running" || state.awaited;
}
