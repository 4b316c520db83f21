import type { Installation } from "./installation.js";
import { sum } from "./measure.js";
import { script } from "./script.js";
import { whole } from "./table.js";
import type { Measured, Sizes } from "./targets.js";

const slots = 4;
/** A draft of 2 KB is too short to be screened, so its review is the only call that judges it. */
const reviewMs = 500;

/**
 * Each writer's delay. Long and short steps share each level, so that a barrier between levels would show.
 * They fill 93% of the four slots, and a schedule exists that takes no longer than their longest chain.
 */
export const writerDelaysMs = [
  400, 250, 1250, 550, 300, 800, 400, 550, 300, 550, 250, 800, 300, 250, 250, 250, 1250, 550, 400, 800,
];

const needs = (i: number): number[] => (i < 5 ? [] : i % 4 === 0 ? [i - 5, i - 3] : [i - 5]);

/** No schedule can beat the longest chain, or all the work shared evenly between the slots. */
function idealOf(durationsMs: number[]): number {
  const endOf = (i: number): number => (durationsMs[i] ?? 0) + Math.max(0, ...needs(i).map(endOf));
  return Math.max(...durationsMs.map((_, i) => endOf(i)), sum(durationsMs) / slots);
}

/** From the click on Approve until the gate's first call, which follows the last step's merge. */
export async function wallTime({ request }: Installation, { writerDelaysMs }: Sizes): Promise<Measured> {
  const answer = script({ steps: writerDelaysMs.length, needs });
  let endMs = NaN;
  const thread = await request((label) => {
    const { role, step } = label;
    if (role === "sceptic") endMs = performance.now();
    if (!step) return answer(label);
    return {
      ...answer(label),
      delayMs: role === "writer" ? writerDelaysMs[Number(step.slice(1))] : reviewMs,
    };
  });
  await thread.planned();
  const startMs = performance.now();
  await thread.complete();
  const [wallMs, idealMs] = [endMs - startMs, idealOf(writerDelaysMs.map((ms) => ms + reviewMs))];
  return { figure: wallMs / idealMs, madeFrom: `${whole(wallMs)} ms over ${whole(idealMs)} ms` };
}
