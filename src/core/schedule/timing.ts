import { z } from "zod";

/** When a schedule is due: five cron fields, read in an IANA time zone. */
export const Timing = z.object({ cron: z.string(), zone: z.string() });
export type Timing = z.infer<typeof Timing>;

/** The first time that is due after this one, or null if there is none. The core has no calendar of its own. */
export type NextTime = (timing: Timing, afterMs: number) => number | null;

/** Reads five cron fields, and the zone after them if there is one. Null unless it is due once an hour at most. */
export function parseTiming(written: string, requesterZone: string): Timing | null {
  const words = written.trim().split(/\s+/);
  const [minute = "", , , , , zone = requesterZone] = words;
  if (written.length > 200 || words.length < 5 || words.length > 6 || !/^\d\d?$/.test(minute)) return null;
  return { cron: words.slice(0, 5).join(" "), zone };
}
