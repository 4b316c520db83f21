import { z } from "zod";
import type { Person } from "../kernel/person.js";
import { hourMs } from "../policy.js";
import { Channel } from "../thread/channel.js";
import type { RunVerdict } from "./run.js";
import { StandingApproval } from "./state.js";
import type { NextTime } from "./timing.js";

/** A schedule stops when this many runs in a row have failed or are unread. */
export const maxWastedRuns = 3;

export const StopCause = z.enum(["ownerGone", "channelGone", "wastedRuns", "noMoreTimes"]);
export type StopCause = z.infer<typeof StopCause>;

const State = z.discriminatedUnion("name", [
  z.object({ name: z.literal("active"), nextMs: z.number() }),
  z.object({ name: z.literal("paused") }),
  z.object({ name: z.literal("stopped"), cause: StopCause }),
]);
type State = z.infer<typeof State>;

export const Schedule = z.object({
  /** The id of the task that proposed it. */
  id: z.string(),
  channel: Channel,
  /** That task's thread. */
  thread: z.string().nullable(),
  /** The requester of each run. */
  owner: z.string(),
  approval: StandingApproval,
  state: State,
  /** No time up to this one is run again, whatever the clock says. */
  doneToMs: z.number(),
  /** The tasks of its last few runs, oldest first. Null for a run that could not start. */
  recent: z.array(z.string().nullable()),
});
export type Schedule = z.infer<typeof Schedule>;

export interface Clock {
  nowMs: number;
  nextTime: NextTime;
}

function fromNow({ approval, doneToMs }: Omit<Schedule, "state">, { nowMs, nextTime }: Clock): State {
  const nextMs = nextTime(approval.timing, Math.max(nowMs, doneToMs));
  return nextMs === null ? { name: "stopped", cause: "noMoreTimes" } : { name: "active", nextMs };
}

/** A second approval in the same thread takes the place of the `earlier` one. */
export function approved(
  given: Pick<Schedule, "id" | "channel" | "thread" | "owner" | "approval">,
  earlier: Schedule | null,
  clock: Clock,
): Schedule {
  const schedule = { ...given, doneToMs: earlier?.doneToMs ?? 0, recent: [] };
  return { ...schedule, state: fromNow(schedule, clock) };
}

/** The time that is to be run now, if there is one. After downtime it is the first that was missed. */
export function dueTime({ state }: Schedule, nowMs: number): number | null {
  return state.name === "active" && state.nextMs <= nowMs ? state.nextMs : null;
}

/**
 * A next time that was counted while the clock ran ahead would leave out real times. Null unless it
 * does. The next hour is ignored, so that a replica whose clock lags a little never repeats a run.
 */
export function recounted(schedule: Schedule, clock: Clock): Schedule | null {
  const { state } = schedule;
  const soon = fromNow(schedule, { ...clock, nowMs: clock.nowMs + hourMs });
  const skipsTimes = state.name === "active" && soon.name === "active" && soon.nextMs < state.nextMs;
  return skipsTimes ? { ...schedule, state: fromNow(schedule, clock) } : null;
}

/** What was found out just before a run. */
export interface Circumstances {
  channelIsOpen: boolean;
  /** A full member of the workspace, who is in the channel. */
  ownerIsThere: boolean;
  /** On its recent runs as they stand now, so accepting an old one still counts. */
  verdicts: RunVerdict[];
}

export function causeToStop({ channelIsOpen, ownerIsThere, verdicts }: Circumstances): StopCause | null {
  if (!channelIsOpen) return "channelGone";
  if (!ownerIsThere) return "ownerGone";
  const wasted = verdicts.filter((verdict) => verdict === "failed" || verdict === "unread");
  return wasted.length >= maxWastedRuns ? "wastedRuns" : null;
}

export function stopped(schedule: Schedule, cause: StopCause): Schedule {
  return { ...schedule, state: { name: "stopped", cause } };
}

/** The next time is counted from now, so one run stands for all the times that were missed. */
export function afterRun(schedule: Schedule, dueMs: number, taskId: string | null, clock: Clock): Schedule {
  const next = { ...schedule, doneToMs: dueMs, recent: [...schedule.recent, taskId].slice(-maxWastedRuns) };
  return { ...next, state: fromNow(next, clock) };
}

export const Control = z.enum(["run", "pause", "resume", "delete"]);
export type Control = z.infer<typeof Control>;

export function mayControl({ owner }: Schedule, by: Person): boolean {
  return by.standing === "member" && (by.id === owner || by.approver);
}

export function paused(schedule: Schedule): Schedule {
  return schedule.state.name === "active" ? { ...schedule, state: { name: "paused" } } : schedule;
}

/** Times that passed meanwhile are not run. Whoever resumes a schedule that lost its owner takes it over. */
export function resumed(schedule: Schedule, by: Person, clock: Clock): Schedule {
  const { state } = schedule;
  if (state.name === "active") return schedule;
  const owner = state.name === "stopped" && state.cause === "ownerGone" ? by.id : schedule.owner;
  return { ...schedule, owner, recent: [], state: fromNow(schedule, clock) };
}
