import { range } from "./measure.js";
import { script } from "./script.js";

/**
 * Steps a second, from the first request until the last task has ended, with models that answer at once.
 * @param {import("./rig.js").Rig} rig
 * @param {{ tasksAtOnce: number, stepsEach: number }} sizes
 */
export async function throughput(rig, { tasksAtOnce, stepsEach }) {
  rig.answerWith(script({ steps: stepsEach }));
  const runAll = (count) => Promise.all(range(count).map(async () => (await rig.request()).complete()));
  await runAll(Math.ceil(tasksAtOnce / 4));
  const startMs = performance.now();
  await runAll(tasksAtOnce);
  return (tasksAtOnce * stepsEach * 1000) / (performance.now() - startMs);
}
