import { Cron } from "croner";
import type { NextTime, Timing } from "../core/schedule/timing.js";

/** Without this rule, a pattern that lists hours is due twice in the hour that daylight saving repeats. */
const fixedTimeRule = "no-wildcard";

function cronOf({ cron, zone }: Timing): Cron {
  return new Cron(cron, { timezone: zone, mode: "5-part", fixedTimeRule });
}

export const nextTime: NextTime = (timing, afterMs) =>
  cronOf(timing).nextRun(new Date(afterMs))?.getTime() ?? null;

export function nextTimes(timing: Timing, afterMs: number, count: number): number[] {
  return cronOf(timing)
    .nextRuns(count, new Date(afterMs))
    .map((date) => date.getTime());
}

/** False for a pattern or a zone that cannot be read, and for a day that never comes, such as 31 February. */
export function isEverDue(timing: Timing, afterMs: number): boolean {
  try {
    return nextTime(timing, afterMs) !== null;
  } catch {
    return false;
  }
}
