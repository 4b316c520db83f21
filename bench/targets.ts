import { growth } from "./growth.js";
import { withInstallation } from "./installation.js";
import { versusOneAgent } from "./one-agent.js";
import { newFunction, repositoryFix } from "./small-jobs.js";
import { idleHeap } from "./waiting.js";
import { wallTime, writerDelaysMs } from "./wall.js";

/** The most that each figure may be. docs/benchmarks.md defines them. */
export const targets = {
  smallTaskVsOneAgent: 2,
  repositoryFixVsOneAgent: 2,
  wallVsIdeal: 1.05,
  bytesGrowth: 1.2,
  contextTokensAdded: 1200,
  idleHeapMb: 1,
};
export type Key = keyof typeof targets;
export const keys = Object.keys(targets) as Key[];

export interface Measured {
  figure: number;
  madeFrom: string;
}

export const fullSizes = {
  stageSteps: 20,
  writerDelaysMs,
  waitingTasks: 10_000,
  wokenShare: 1,
  warmUpCommits: 1000,
};
export type Sizes = typeof fullSizes;
export const quickSizes: Sizes = { ...fullSizes, wokenShare: 0.1 };

export function measureTargets(sizes: Sizes): Promise<Record<Key, Measured>> {
  return withInstallation(undefined, async (installation) => {
    // What is not timed runs side by side. The timed plan then has the machine to itself, with warm code.
    const untimed = [
      growth(installation, sizes),
      withInstallation(undefined, (other) => idleHeap(other, sizes)),
      versusOneAgent(newFunction),
      versusOneAgent(repositoryFix),
    ] as const;
    // If one fails, the others must still stop their processes.
    await Promise.allSettled(untimed);
    const [grown, idleHeapMb, smallTaskVsOneAgent, repositoryFixVsOneAgent] = await Promise.all(untimed);
    const wallVsIdeal = await wallTime(installation, sizes);
    return { smallTaskVsOneAgent, repositoryFixVsOneAgent, wallVsIdeal, ...grown, idleHeapMb };
  });
}
