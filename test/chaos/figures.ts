import { count, tasksIn } from "./counts.js";
import type { ModelCall } from "./installation.js";
import type { Outcome } from "./run.js";

const placeOf = ({ task, role, step, round, turn }: ModelCall) => [task, role, step, round, turn].join(" ");

/**
 * Seconds from a kill until the call that it cut off is made again. A wait is left out if Redis was
 * away during it, or if someone had to extend the task's budget or press Retry.
 */
function takeovers({ calls, fleet, faults, records }: Outcome) {
  const threads = new Map(tasksIn(records).map(({ id, status }) => [id, status.thread]));
  return fleet.kills.flatMap(({ key, atMs }) =>
    calls
      .filter((call) => call.caller === key && call.atMs < atMs && (call.overAtMs ?? Infinity) >= atMs)
      .flatMap((cut) => {
        const againAtMs = calls.find((call) => call.atMs > atMs && placeOf(call) === placeOf(cut))?.atMs;
        if (againAtMs === undefined) return [];
        const outage = faults.redisOutages.some(({ fromMs, toMs }) => fromMs < againAtMs && toMs > atMs);
        const waited = records.clicks.some(
          (click) => click.thread === threads.get(cut.task) && click.atMs > atMs && click.atMs < againAtMs,
        );
        return outage || waited ? [] : [(againAtMs - atMs) / 1000];
      }),
  );
}

function spread(seconds: number[]) {
  const sorted = seconds.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(1);
  const within = sorted.filter((each) => each <= 15).length;
  return `median ${at(0.5)} s, 95% ${at(0.95)} s, longest ${at(1)} s; ${within} of ${sorted.length} within 15 s`;
}

/** What the run was put through, and then the counts. */
export function figuresOf(outcome: Outcome): [string, string | number][] {
  const { records, fleet, faults, errors, healedAtMs } = outcome;
  const tasks = tasksIn(records);
  const clicks = records.clicks.filter(({ acknowledged }) => acknowledged);
  const showing = (text: string) => records.cards.filter((card) => card.text.includes(text)).length;
  const opposed = clicks.filter((one) =>
    clicks.some(({ card, label }) => card === one.card && label !== one.label),
  );
  return [
    ["tasks", tasks.length],
    ["  accepted", tasks.filter(({ state }) => state === "Accepted").length],
    ["  cancelled", tasks.filter(({ state }) => state === "Cancelled").length],
    ["kill -9", fleet.kills.length],
    ...[...faults.tally].toSorted(([a], [b]) => a.localeCompare(b)),
    ["model calls", records.bills.length],
    ["cards and uploads", records.cards.length],
    ["acknowledged inputs", clicks.length + records.sayings.length],
    ["clicks not acknowledged", records.clicks.length - clicks.length],
    ["cards with opposite clicks", new Set(opposed.map(({ card }) => card)).size],
    ["budget cards", showing("More budget is needed")],
    ["actions run", records.deploys.length],
    ["actions of unknown outcome", showing("its outcome is unknown")],
    ["takeover", spread(takeovers(outcome))],
    ["seconds from healing to the last call", Math.round((records.bills.at(-1)!.atMs - healedAtMs) / 1000)],
    ["processes that crashed", fleet.crashes.length],
    ["errors logged", errors.length],
    ...Object.entries(count(records)).map(([name, found]): [string, number] => [name, found.length]),
  ];
}
