import { addDays, format, parse } from "./dates.js";

/** The first `count` renewal dates after `start`. */
export function renewals(start, interval, count) {
  if (interval !== "week") throw new RangeError(`Unknown interval: ${interval}`);
  return Array.from({ length: count }, (_, i) => format(addDays(parse(start), 7 * (i + 1))));
}
