import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "../core/simulation/dice.js";
import { budgetUsd, count } from "./counts.js";
import { Faults, Fleet } from "./faults.js";
import { type Installation, install, type StoreKind } from "./installation.js";
import { isStatusCard, People, showsEnd } from "./people.js";
import { recordsOf } from "./records.js";
import type { Job } from "./script.js";

export interface Chaos {
  store: StoreKind;
  seed: number;
  tasks: number;
  kills: number;
  longestOutageMs: number;
  /** How long the healed phase may go without any activity before what is left is counted. */
  patienceMs: number;
  program?: string;
  onProgress?: (line: string) => void;
}

export type Outcome = Awaited<ReturnType<typeof runChaos>>;

const killsPerOutage = 10;
const killsPerSocketFault = 4;
const quietMs = 4000;

/** Faults while tasks keep arriving, then a healed phase in which everything must settle. */
export async function runChaos(chaos: Chaos) {
  const { store, seed, program } = chaos;
  const limits = { startingBudgetUsd: budgetUsd, budgetCeilingUsd: budgetUsd, runningTasksPerPerson: 1000 };
  const installation = await install({ store, program, config: { limits } });
  const stopping = new AbortController();
  const fleet = new Fleet(installation, store === "redis" ? 3 : 1, stopping.signal);
  // A stream each, so that the jobs and the order of kills and outages do not depend on timing.
  const dice = (stream: number) => new Dice(seed * 4 + stream);
  const faults = new Faults(installation, dice(0));
  const people = new People(installation.slack, dice(1), stopping.signal, 0.3);
  const looking = setInterval(() => people.look(), 150);
  try {
    const asked = await storm(chaos, { installation, fleet, faults, people }, dice(2), dice(3));
    faults.heal();
    const healedAtMs = Date.now();
    await settle(installation, asked, chaos.patienceMs);
    const { calls } = installation.vendor;
    const errors = installation.replicas.flatMap(({ log }) =>
      log.filter((line) => /"level":[56]0/.test(line)),
    );
    return { records: recordsOf(installation), calls, fleet, faults, errors, healedAtMs };
  } finally {
    stopping.abort();
    clearInterval(looking);
    await installation.close();
  }
}

function jobAt(index: number, dice: Dice): Job {
  const code = index % 4 === 1;
  const steps = code ? dice.between(1, 2) : dice.between(2, 4);
  return { name: `n${index}`, steps, code, asks: index % 3 === 0, costly: index % 5 === 2 };
}

interface Stage {
  installation: Installation;
  fleet: Fleet;
  faults: Faults;
  people: People;
}

/** Goes by kills and not by the clock, so a slow machine gets the same faults for each task. */
async function storm(chaos: Chaos, { installation, fleet, faults, people }: Stage, jobs: Dice, dice: Dice) {
  const asked: Promise<void>[] = [];
  const outages = Math.max(2, Math.round(chaos.kills / killsPerOutage));
  // The last tasks, too, must have kills still to come.
  const arrivalKills = Math.max(1, chaos.kills - 4);
  await Promise.all(installation.replicas.map(({ connected }) => connected));
  while (fleet.kills.length < chaos.kills) {
    const round = fleet.kills.length + 1;
    while (asked.length < chaos.tasks * Math.min(1, round / arrivalKills)) {
      const job = jobAt(asked.length, jobs);
      const ask = jobs.chance(0.3) ? () => people.mention(job) : () => people.command(job);
      asked.push(sleep(jobs.between(0, 1500)).then(ask));
    }
    await fleet.kill(dice);
    if (round % killsPerSocketFault === 2) faults.upsetSockets();
    const done = faults.redisOutages.length;
    if (round / chaos.kills >= (done + 0.5) / outages)
      await faults.upsetRedis(done % 2 === 0 ? "killed" : "frozen", dice.between(500, chaos.longestOutageMs));
    const cards = installation.slack.team.messages.all().filter(isStatusCard);
    chaos.onProgress?.(
      `${fleet.kills.length} kills, ${cards.length} tasks, ${cards.filter(showsEnd).length} ended`,
    );
  }
  return asked;
}

/** Ends when all is quiet and nothing is amiss, or when nothing has happened for too long. */
async function settle(installation: Installation, asked: Promise<void>[], patienceMs: number) {
  const { slack, vendor } = installation;
  let allAsked = false;
  void Promise.all(asked).then(() => (allAsked = true));
  const sinceMs = Date.now();
  while (Date.now() - sinceMs < 10 * patienceMs) {
    await sleep(500);
    const idleMs =
      Date.now() - Math.max(sinceMs, slack.calls.at(-1)?.atMs ?? 0, vendor.calls.at(-1)?.atMs ?? 0);
    if (idleMs < quietMs) continue;
    const clean = allAsked && Object.values(count(recordsOf(installation))).flat().length === 0;
    if (clean || idleMs > patienceMs) return;
  }
}
