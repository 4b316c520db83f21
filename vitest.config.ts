import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Folders of `test/` that start many processes, or render many random tasks. Any other folder is fast. */
const slow =
  "test/{bench,breaks,browser,chaos,evals,journeys,operations,random-tasks,recovery,sandboxes}/**/*.test.ts";
/** Packing builds `dist/` anew, so nothing may run beside it. */
const packaging = "test/package/*.test.ts";

export default defineConfig({
  test: {
    setupFiles: ["test/support/environment.ts"],
    // One more than there are cores, since at any moment some file is waiting for a timer.
    maxWorkers: availableParallelism() + 1,
    // Generous, because nothing here measures speed: a time-out only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    projects: [
      {
        extends: true,
        // A worker keeps its modules from file to file, since loading them costs more than most files' tests.
        test: { name: "fast", include: ["test/**/*.test.ts"], exclude: [slow, packaging], isolate: false },
      },
      { extends: true, test: { name: "slow", include: [slow] } },
      {
        extends: true,
        test: { name: "package", include: [packaging], testTimeout: 900_000, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
