import { startChild } from "./child.js";
import { median, range } from "./measure.js";
import { script } from "./script.js";

/**
 * Records a task and warms both sides up. What it returns times one transition against one LangGraph step.
 * @param {import("./rig.js").Rig} rig
 * @param {{ planSteps: number, runs: number }} sizes
 * @param {string} [redisUrl] An empty Redis to replay on, in place of a file.
 */
export async function prepareCommits(rig, { planSteps, runs }, redisUrl = "") {
  const { host } = rig;
  const starting = startChild("langgraph.js").then(async (child) => {
    // It has fewer steps in a run than Tiller has transitions, so it gets more runs to warm up.
    for (const _ of range(runs)) await child.call("msPerStep", planSteps);
    return child;
  });
  rig.answerWith(script({ steps: planSteps }));
  await host.call("record");
  await (await rig.request()).complete();
  await host.call("stopRecording", redisUrl);
  const { transitions } = await host.call("replay");
  const langGraph = await starting;

  return async () => {
    const [ours, theirs] = [[], []];
    for (const _ of range(runs)) {
      ours.push((await host.call("replay")).ms / transitions);
      theirs.push(await langGraph.call("msPerStep", planSteps));
    }
    await langGraph.stop();

    const setups = Object.keys(theirs[0]).map((name) => median(theirs.map((run) => run[name])));
    const [transitionMs, langGraphStepMs] = [median(ours), Math.min(...setups)];
    return {
      commitVsLangGraph: transitionMs / langGraphStepMs,
      transitionsPerStep: transitions / planSteps,
      transitionMs,
      langGraphStepMs,
    };
  };
}
