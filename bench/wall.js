import { sum } from "./measure.js";
import { script } from "./script.js";

const slots = 4;
/** For each step's screen, and again for its review. */
const judgeMs = 250;

/**
 * Each writer's delay. Long and short steps share each level, so that a barrier between levels would show.
 * They fill 93% of the four slots, and a schedule exists that takes no longer than their longest chain.
 */
export const writerDelaysMs = [
  400, 250, 1250, 550, 300, 800, 400, 550, 300, 550, 250, 800, 300, 250, 250, 250, 1250, 550, 400, 800,
];

const needs = (i) => (i < 5 ? [] : i % 4 === 0 ? [i - 5, i - 3] : [i - 5]);

/** No schedule can beat the longest chain, or all the work shared evenly between the slots. */
function idealOf(durationsMs) {
  const endOf = (i) => durationsMs[i] + Math.max(0, ...needs(i).map(endOf));
  return Math.max(...durationsMs.map((_, i) => endOf(i)), sum(durationsMs) / slots);
}

/**
 * From the click on Approve until the gate's first call, which follows the last step's merge.
 * @param {import("./rig.js").Rig} rig
 * @param {{ writerDelaysMs: number[] }} sizes
 */
export async function wallTime(rig, { writerDelaysMs }) {
  const answer = script({ steps: writerDelaysMs.length, needs });
  let endMs;
  rig.answerWith((call) => {
    const { role, step } = call.label;
    if (role === "sceptic") endMs = performance.now();
    if (!step) return answer(call);
    return { ...answer(call), delayMs: role === "writer" ? writerDelaysMs[Number(step.slice(1))] : judgeMs };
  });
  const thread = await rig.request();
  await thread.planned();
  const startMs = performance.now();
  await thread.complete();
  const [wallMs, idealMs] = [endMs - startMs, idealOf(writerDelaysMs.map((ms) => ms + 2 * judgeMs))];
  return { wallVsIdeal: wallMs / idealMs, wallMs, idealMs };
}
