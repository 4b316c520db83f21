import { expect, test } from "vitest";
import { targetsTable } from "../../bench/tables.js";
import { fullSizes, measureTargets, targets } from "../../bench/targets.js";

const small = { planSteps: 2, runs: 1, stageSteps: 1, writerDelaysMs: [0, 0], waitingTasks: 20, samples: 10 };

test("each benchmark with a target runs on the built program", { timeout: 300_000 }, async () => {
  const figures = await measureTargets({ ...fullSizes, ...small });

  expect(Object.keys(targets).filter((key) => !Number.isFinite(figures[key]))).toEqual([]);
  expect(figures.transitionsPerStep).toBeGreaterThan(1);
  expect(targetsTable(figures)).not.toContain("NaN");
});
