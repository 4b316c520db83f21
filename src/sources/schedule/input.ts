import { z } from "zod";
import { type Clock, Control } from "../../core/schedule/schedule.js";
import { nextTime } from "../../runtime/calendar.js";
import type { Commit } from "../../store/store.js";
import { Author } from "../arrival.js";
import type { Context } from "../context.js";
import { enqueued } from "../entries.js";
import { finishing, type Handled, type Handling } from "../handling.js";
import type { Reply } from "../replies.js";
import { together } from "./records.js";

export const sourceName = "schedule";

/** `id` is the schedule's. */
export const Input = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("approved"), id: z.string() }),
  z.object({ kind: z.literal("due"), id: z.string() }),
  z.object({ kind: z.literal("stopped"), id: z.string() }),
  z.object({ kind: z.literal("control"), id: z.string(), control: Control, author: Author }),
]);
export type Input = z.infer<typeof Input>;

/** All that happens to one schedule is handled in order. `mark` tells this input from others of its kind. */
export function arrival({ tasks }: Context, input: Input, mark: string): Commit {
  const queue = `schedule/${input.id}`;
  return enqueued(sourceName, { key: `${queue}/${input.kind}/${mark}`, queue, input }, tasks.now());
}

export function clockOf({ tasks }: Context): Clock {
  return { nowMs: tasks.now(), nextTime };
}

/** Has the inbox handle the input again, on the records as they then are. */
export const lostRace: Handled = { ok: false, kind: "limited", retryAfterMs: 0 };

/** Commits a change to a schedule, and takes the input off its queue with it. */
export async function finishWith(
  handling: Handling,
  change: Commit,
  message: Reply | null = null,
): Promise<Handled> {
  const ending = await finishing(handling, message);
  if (ending && !(await handling.tasks.store.commit(together(change, ending)))) return lostRace;
}
