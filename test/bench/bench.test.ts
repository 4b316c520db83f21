import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { largeRepositoryStep } from "../../bench/large-repository.js";
import { fullSizes, keys, measureTargets } from "../../bench/targets.js";

const small = { stageSteps: 2, writerDelaysMs: [0, 0], waitingTasks: 20, warmUpCommits: 10 };

test("each benchmark runs on the built program", { timeout: 300_000 }, async () => {
  execFileSync("npm", ["run", "-s", "build:bench"]);
  const measured = await measureTargets({ ...fullSizes, ...small });

  expect(keys.filter((key) => !Number.isFinite(measured[key].figure))).toEqual([]);
});

test.runIf(process.platform === "linux")("the step on a repository runs, and is counted", async () => {
  expect((await largeRepositoryStep(20)).full.cpuSeconds).toBeGreaterThan(0);
});
