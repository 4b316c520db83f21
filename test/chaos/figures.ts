import { count, tasksIn } from "./counts.js";
import type { Outcome } from "./run.js";
import { jobIn } from "./script.js";

/** What the run was put through, and then the counts. */
export function figuresOf({ records, fleet, faults, errors }: Outcome): [string, number][] {
  const tasks = tasksIn(records);
  const clicks = records.clicks.filter(({ acknowledged }) => acknowledged);
  const showing = (text: string) => records.cards.filter((card) => card.text.includes(text)).length;
  const opposed = clicks.filter((one) =>
    clicks.some(({ card, action }) => card === one.card && action !== one.action),
  );
  return [
    ["tasks", tasks.length],
    ["  accepted", tasks.filter(({ state }) => state === "Accepted").length],
    ["  cancelled", tasks.filter(({ state }) => state === "Cancelled").length],
    ["  schedules approved", tasks.filter(({ state }) => state.startsWith("Schedule approved")).length],
    ["  scheduled runs", tasks.filter(({ scheduled }) => scheduled).length],
    ["  code tasks", tasks.filter(({ status }) => jobIn(status.text)?.code).length],
    ["kill -9", fleet.kills],
    ...[...faults.tally].toSorted(([a], [b]) => a.localeCompare(b)),
    ["model calls", records.bills.length],
    ["cards and uploads", records.cards.length],
    ["acknowledged inputs", clicks.length + records.sayings.length],
    ["clicks not acknowledged", records.clicks.length - clicks.length],
    ["cards with opposite clicks", new Set(opposed.map(({ card }) => card)).size],
    ["budget cards", showing("More budget is needed")],
    ["failures retried by a click", showing("asked for a retry")],
    ["actions run", records.deploys.length],
    ["actions of unknown outcome", showing("its outcome is unknown")],
    ["outside calls made", records.comments.length],
    [
      "outside calls of unknown outcome",
      records.cards.filter(({ kind, text }) => kind === "called" && text.includes("unknown")).length,
    ],
    ["processes that crashed", fleet.crashes.length],
    ["errors logged", errors.length],
    ...Object.entries(count(records)).map(([name, found]): [string, number] => [name, found.length]),
  ];
}

/** A lone process can be killed every time before a job ends, which is the run's doing. */
const isRetriedFault = (text: string) =>
  text.includes("asked for a retry") && !text.includes("stopped in the middle of this work");

/** Empty after a clean run. */
export function problemsIn({ records, fleet, errors }: Outcome) {
  const counted = Object.entries(count(records)).flatMap(([name, found]) =>
    found.map((one) => `${name}: ${one}`),
  );
  // A rival's Cancel would end such a task in time, and no count would show it.
  const failing = tasksIn(records)
    .filter(({ cards }) => cards.filter(({ text }) => isRetriedFault(text)).length >= 3)
    .map(({ id }) => `a fault that Retry did not clear: ${id}`);
  return [...counted, ...failing, ...fleet.crashes, ...errors];
}
