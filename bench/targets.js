import { prepareCommits } from "./commit.js";
import { growth } from "./growth.js";
import { loopTokens } from "./loop.js";
import { startRig } from "./rig.js";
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
};

/**
 * Every figure that has a target, with the measurements that it was made from.
 * @param {typeof fullSizes} sizes
 */
export async function measureTargets(sizes) {
  const [working, waiting] = await Promise.all([startRig(), startRig()]);
  try {
    // What is not timed runs side by side. What is timed has the machine to itself.
    const [[loop, commits], acks] = await Promise.all([
      loopTokens(working).then(async (figures) => [figures, await prepareCommits(working, sizes)]),
      prepareWaiting(waiting, sizes),
    ]);
    return {
      ...loop,
      ...(await commits()),
      ...(await growth(working, sizes)),
      ...(await wallTime(working, sizes)),
      ...(await acks()),
    };
  } finally {
    await Promise.all([working.stop(), waiting.stop()]);
  }
}
