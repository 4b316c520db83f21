import { addDays, format, parse } from "./dates.js";

function addMonths(date, months) {
  const last = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months + 1, 0));
  return addDays(last, Math.min(0, date.getUTCDate() - last.getUTCDate()));
}

const onWeekday = (date) => addDays(date, { 6: -1, 0: -2 }[date.getUTCDay()] ?? 0);

const intervals = {
  week: (start, n) => addDays(start, 7 * n),
  month: (start, n) => onWeekday(addMonths(start, n)),
  year: (start, n) => onWeekday(addMonths(start, 12 * n)),
};

/** The first `count` renewal dates after `start`. */
export function renewals(start, interval, count) {
  if (!Object.hasOwn(intervals, interval)) throw new RangeError(`Unknown interval: ${interval}`);
  return Array.from({ length: count }, (_, i) => format(intervals[interval](parse(start), i + 1)));
}
