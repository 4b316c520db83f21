import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "../core/simulation/dice.js";
import { budgetUsd, count } from "./counts.js";
import { Faults } from "./faults.js";
import { Fleet } from "./fleet.js";
import { type Installation, install, type StoreKind } from "./installation.js";
import { isStatusCard, People, showsEnd } from "./people.js";
import { recordsOf } from "./records.js";
import type { Job } from "./script.js";

export interface Chaos {
  store: StoreKind;
  mode: "socket" | "http";
  seed: number;
  tasks: number;
  kills: number;
  /** One task in this many asks for a schedule, and one more process is killed as that falls due. Null for none. */
  scheduleEvery: number | null;
  longestOutageMs: number;
  /** How long the run may go without any activity before what is left is counted. */
  patienceMs: number;
  program?: string;
  onProgress?: (line: string) => void;
}

export type Outcome = Awaited<ReturnType<typeof runChaos>>;

const killsPerOutage = 10;
const killsPerFreeze = 10;
const killsPerSocketFault = 4;
/** Fewer than a task makes on average, so the last kill comes while there is still work. */
const callsPerTask = 10;
/** The share of all tasks by which requests run ahead of kills. */
const lead = 0.15;
const stalledMs = 15_000;
const quietMs = 3000;
const minuteMs = 60_000;
/** Time for a schedule to be planned and approved before it is due. */
const scheduleLeadMs = 60_000;

/** Kills and outages while tasks keep arriving. Slack and the vendor misbehave to the very end. */
export async function runChaos(chaos: Chaos) {
  const { store, mode, seed, program } = chaos;
  const limits = { startingBudgetUsd: budgetUsd, budgetCeilingUsd: budgetUsd, runningTasksPerPerson: 1000 };
  const installation = await install({ store, mode, connected: true, program, config: { limits } });
  const stopping = new AbortController();
  const fleet = new Fleet(installation, store === "redis" ? 3 : 1, stopping.signal);
  // A stream each, so that the jobs and the order of kills and outages do not depend on timing.
  const dice = (stream: number) => new Dice(seed * 4 + stream);
  const faults = new Faults(installation, dice(0));
  const people = new People(installation.slack, dice(1), stopping.signal, 0.3);
  const looking = setInterval(() => people.look(), 150);
  try {
    const asked = await storm(chaos, { installation, fleet, faults, people }, dice(2), dice(3));
    await settle(installation, asked, chaos.patienceMs);
    const errors = installation.replicas.flatMap(({ log }) =>
      log.filter((line) => /"level":[56]0/.test(line)),
    );
    return { records: recordsOf(installation), fleet, faults, errors };
  } finally {
    stopping.abort();
    clearInterval(looking);
    await installation.close();
  }
}

function jobAt(index: number, dice: Dice): Job {
  const code = index % 4 === 1;
  const steps = code ? dice.between(1, 2) : dice.between(2, 4);
  return {
    name: `n${index}`,
    steps,
    code,
    tested: code,
    calls: index % 3 === 2,
    asks: index % 3 === 0,
    costly: index % 5 === 2,
  };
}

/** The same job, to be run at a whole minute that comes soon. */
function scheduled(job: Job) {
  const dueMs = Math.ceil((Date.now() + scheduleLeadMs) / minuteMs) * minuteMs;
  return { dueMs, job: { ...job, asks: false, daily: new Date(dueMs).toISOString().slice(11, 16) } };
}

interface Stage {
  installation: Installation;
  fleet: Fleet;
  faults: Faults;
  people: People;
}

/** Goes by the work done and not by the clock, so a slow machine gets the same faults for each task. */
async function storm(chaos: Chaos, { installation, fleet, faults, people }: Stage, jobs: Dice, dice: Dice) {
  const asked: Promise<void>[] = [];
  const dueTimes = new Map<number, Promise<void>>();
  const outages = Math.max(2, Math.round(chaos.kills / killsPerOutage));
  await fleet.pick(dice);
  for (let round = 1, outage = 0; round <= chaos.kills; round++) {
    const share = round / chaos.kills;
    while (asked.length < chaos.tasks * Math.min(1, share + lead)) {
      let job = jobAt(asked.length, jobs);
      if (chaos.scheduleEvery !== null && asked.length % chaos.scheduleEvery === 0) {
        const { dueMs, job: daily } = scheduled(job);
        job = daily;
        if (!dueTimes.has(dueMs)) dueTimes.set(dueMs, killAt(dueMs, fleet));
      }
      const ask = jobs.chance(0.3) ? () => people.mention(job) : () => people.command(job);
      asked.push(sleep(jobs.between(0, 1500)).then(ask));
    }
    const victim = await fleet.pick(dice);
    const sinceMs = Date.now();
    const calls = share * chaos.tasks * callsPerTask;
    while (installation.vendor.calls.length < calls && idleMs(installation, sinceMs) < stalledMs)
      await sleep(50);

    // Some die while they are still picking up the work of the one before.
    await sleep(dice.between(0, 1000));
    await fleet.kill(victim);
    if (chaos.mode === "socket" && round % killsPerSocketFault === 2) faults.upsetSockets();
    if (round % killsPerFreeze === 8) faults.freeze(await fleet.pick(dice));
    if (share >= (outage + 0.5) / outages)
      await faults.upsetRedis(
        outage++ % 2 === 0 ? "killed" : "frozen",
        dice.between(500, chaos.longestOutageMs),
      );
    const cards = installation.slack.team.messages.all().filter(isStatusCard);
    chaos.onProgress?.(`${round} kills, ${cards.length} tasks, ${cards.filter(showsEnd).length} ended`);
  }
  await Promise.all(dueTimes.values());
  return asked;
}

/** Within half a second of a schedule's time, while its run is being made. */
async function killAt(dueMs: number, fleet: Fleet) {
  const dice = new Dice(dueMs / minuteMs);
  await sleep(dueMs + dice.between(0, 500) - Date.now());
  await fleet.kill(await fleet.pick(dice));
}

function idleMs({ slack, vendor }: Installation, sinceMs: number) {
  return Date.now() - Math.max(sinceMs, slack.calls.at(-1)?.atMs ?? 0, vendor.calls.at(-1)?.atMs ?? 0);
}

/** Ends when all is quiet and nothing is amiss, or when nothing has happened for too long. */
async function settle(installation: Installation, asked: Promise<void>[], patienceMs: number) {
  let allAsked = false;
  void Promise.all(asked).then(() => (allAsked = true));
  const sinceMs = Date.now();
  while (Date.now() - sinceMs < 10 * patienceMs) {
    await sleep(500);
    if (idleMs(installation, sinceMs) < quietMs) continue;
    const clean = allAsked && Object.values(count(recordsOf(installation))).flat().length === 0;
    if (clean || idleMs(installation, sinceMs) > patienceMs) return;
  }
}
