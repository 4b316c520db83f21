import type { Sighting } from "./checker/sighting.js";
import { liveOnCalendar } from "./schedules.js";
import { World } from "./world.js";

const thoroughEvery = 25;
const scheduleEvery = 11;
const eventsShown = 12;

export interface Figures {
  events: number;
  /** Of the task records that were inspected. */
  largestBytes: number;
  /** How often each kind of hold, choice, brake, post and ending was reached. */
  reached: Map<string, number>;
}

function milestones({ facts, click, before, after }: Sighting): string[] {
  const names = facts.flatMap((fact) => {
    if (fact.type === "holdOpened") return `hold ${fact.kind}`;
    if (fact.type === "posted") return `post ${fact.kind}`;
    if (fact.type === "stepStuck") return `brake ${fact.brake}`;
    if (fact.type === "stepPassed") return `pass ${fact.how}`;
    if (fact.type === "roundEnded" && fact.failedAt) return `failed ${fact.failedAt}`;
    return fact.type === "taskEnded" ? `ending ${fact.ending}` : [];
  });
  if (after.schedule?.holdId !== before.schedule?.holdId)
    names.push(before.schedule ? "schedule replaced" : "schedule approved");
  if (after.run && after.brief?.approved && !before.brief?.approved)
    names.push(click ? "run approved again" : "run approved in advance");
  if (!click) return names;
  const { subject } = click.hold;
  return [
    ...names,
    `choice ${click.choice.name}`,
    ...(subject.kind === "limit" ? [`limit ${subject.limit}`] : []),
  ];
}

/** Runs one task for each seed from `firstSeed` on, and for some a schedule too. A failure is thrown with its seed. */
export function simulate(firstSeed: number, tasks: number): Figures {
  const figures: Figures = { events: 0, largestBytes: 0, reached: new Map() };
  const note = (sighting: Sighting) => {
    for (const name of milestones(sighting)) figures.reached.set(name, (figures.reached.get(name) ?? 0) + 1);
  };
  function live(seed: number, world: World, more = () => {}): World {
    try {
      world.live();
      more();
    } catch (cause) {
      const last = world.events.slice(-eventsShown).map((event) => JSON.stringify(event));
      const replay = `Replay it with: npm run simulate -- --tasks 1 --seed ${seed}`;
      throw new Error([`Seed ${seed}: ${String(cause)}`, "Its last events:", ...last, replay].join("\n"), {
        cause,
      });
    }
    figures.events += world.events.length;
    figures.largestBytes = Math.max(figures.largestBytes, world.largestBytes);
    return world;
  }
  for (let seed = firstSeed; seed < firstSeed + tasks; seed++) {
    const thorough = tasks === 1 || seed % thoroughEvery === 0;
    live(seed, new World(seed, thorough, note));
    if (seed % scheduleEvery !== 0) continue;
    const { approval } = live(seed, new World(seed, thorough, note, {}));
    if (!approval) continue;
    live(seed, new World(seed, thorough, note, { approval }), () => liveOnCalendar(seed, approval));
    // Under other settings. A run whose repository is no longer granted can only wait for the operator.
    if (approval.repository === null) live(seed, new World(-seed, thorough, note, { approval }));
  }
  return figures;
}
