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
  samples: 1000,
  tasksAtOnce: 16,
  stepsEach: 10,
};

/** @typedef {typeof fullSizes} Sizes */

/**
 * Every figure that has a target, with the measurements that it was made from.
 * @param {Sizes} sizes
 */
export function measureTargets(sizes) {
  return withRig({}, (waiting) => {
    // What is not timed runs side by side. What is timed has the machine to itself.
    const filling = prepareWaiting(waiting, sizes);
    return withRig({}, async (working) => {
      const loop = await loopTokens(working);
      const [commits, acks] = await Promise.all([prepareCommits(working, sizes), filling]);
      return {
        ...loop,
        ...(await commits()),
        ...(await growth(working, sizes)),
        ...(await wallTime(working, sizes)),
        ...(await acks()),
      };
    });
  });
}
