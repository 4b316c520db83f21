import type { SubjectOf } from "../../core/hold.js";
import { nextTimes } from "../../runtime/calendar.js";
import type { Catalog } from "../../text/en/index.js";
import { bullet, headed, type Line, line } from "./lines.js";

const timesShown = 3;

/** When a proposed schedule would run. Nothing for a plan that is to be done once. */
export function scheduleLines({ schedule }: SubjectOf<"plan">, t: Catalog): Line[] {
  if (!schedule) return [];
  const { timing, fromMs, replaces } = schedule;
  const times = nextTimes(timing, fromMs, timesShown).map((atMs) =>
    bullet(t.schedules.time({ atMs, zone: timing.zone })),
  );
  return [
    ...headed(t.schedules.nextRuns, times),
    line(t.schedules.pattern(timing)),
    ...(replaces ? [line(t.schedules.replaces)] : []),
  ];
}
