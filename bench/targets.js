import { prepareCommits } from "./commit.js";
import { growth } from "./growth.js";
import { loopTokens } from "./loop.js";
import { withRig } from "./rig.js";
import { prepareWaiting } from "./waiting.js";
import { wallTime, writerDelaysMs } from "./wall.js";

/** The most that each figure may be. docs/benchmarks.md defines them. */
export const targets = {
  commitVsLangGraph: 0.5,
  wallVsIdeal: 1.05,
  timeGrowth: 1.2,
  bytesGrowth: 1.2,
  contextTokensAdded: 1200,
  loopTokensVsFullHistory: 0.55,
  ackVsBareBolt: 4,
  idleHeapMb: 1,
};

export const fullSizes = {
  planSteps: 30,
  runs: 7,
  stageSteps: 20,
  writerDelaysMs,
  waitingTasks: 10_000,
  wokenShare: 1,
  samples: 1000,
  tasksAtOnce: 16,
  stepsEach: 10,
};

export const quickSizes = { ...fullSizes, wokenShare: 0.1 };

/** @typedef {typeof fullSizes} Sizes */

/**
 * Every figure that has a target, with the measurements that it was made from.
 * @param {Sizes} sizes
 */
export async function measureTargets(sizes) {
  // What is not timed runs side by side. What is timed has the machine to itself.
  let prepared;
  const preparing = new Promise((resolve) => (prepared = resolve));
  const acks = withRig({}, async (rig) => {
    const measure = await prepareWaiting(rig, sizes);
    await preparing;
    return measure();
  });
  return withRig({}, async (rig) => {
    const loop = await loopTokens(rig);
    const commits = await prepareCommits(rig, sizes);
    prepared();
    return {
      ...loop,
      ...(await acks),
      ...(await commits()),
      ...(await growth(rig, sizes)),
      ...(await wallTime(rig, sizes)),
    };
  });
}
