import type { Sighting } from "./checker/sighting.js";
import { World } from "./world.js";

const thoroughEvery = 25;
const eventsShown = 12;

export interface Figures {
  events: number;
  /** Of the task records that were inspected. */
  largestBytes: number;
  /** How often each kind of hold, choice, brake, post and ending was reached. */
  reached: Map<string, number>;
}

function milestones({ facts, click }: Sighting): string[] {
  const names = facts.flatMap((fact) => {
    if (fact.type === "holdOpened") return `hold ${fact.kind}`;
    if (fact.type === "posted") return `post ${fact.kind}`;
    if (fact.type === "stepStuck") return `brake ${fact.brake}`;
    if (fact.type === "stepPassed") return `pass ${fact.how}`;
    if (fact.type === "roundEnded" && fact.failedAt) return `failed ${fact.failedAt}`;
    return fact.type === "taskEnded" ? `ending ${fact.ending}` : [];
  });
  if (!click) return names;
  const { subject } = click.hold;
  return [
    ...names,
    `choice ${click.choice.name}`,
    ...(subject.kind === "limit" ? [`limit ${subject.limit}`] : []),
  ];
}

/** Runs one task for each seed from `firstSeed` on. A failure is thrown with its seed and last events. */
export function simulate(firstSeed: number, tasks: number): Figures {
  const figures: Figures = { events: 0, largestBytes: 0, reached: new Map() };
  const note = (sighting: Sighting) => {
    for (const name of milestones(sighting)) figures.reached.set(name, (figures.reached.get(name) ?? 0) + 1);
  };
  for (let seed = firstSeed; seed < firstSeed + tasks; seed++) {
    const world = new World(seed, tasks === 1 || seed % thoroughEvery === 0, note);
    try {
      world.live();
    } catch (cause) {
      const last = world.events.slice(-eventsShown).map((event) => JSON.stringify(event));
      const replay = `Replay it with: npm run simulate -- --tasks 1 --seed ${seed}`;
      throw new Error([`Seed ${seed}: ${String(cause)}`, "Its last events:", ...last, replay].join("\n"), {
        cause,
      });
    }
    figures.events += world.events.length;
    figures.largestBytes = Math.max(figures.largestBytes, world.largestBytes);
  }
  return figures;
}
