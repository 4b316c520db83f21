import type { CodeJob } from "./definition.js";

/** Runs the checks at a gate, on the tree that the steps were merged into. */
export const testJob: CodeJob<"test"> = {
  run({ task, workspaces, workspace }, _job, signal) {
    const checks = task.set.tests.map((command) => ({ kind: "tests", command }) as const);
    return workspaces.runChecks(
      workspace,
      { tree: task.set.tree, outputs: [], checks, operatorChecks: true },
      signal,
    );
  },
};
