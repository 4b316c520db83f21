import type { CodeJob } from "./definition.js";
import { checkWithEarlier } from "./inputs/checked-files.js";

/** Runs the checks at a gate, on the tree that the steps were merged into. */
export const testJob: CodeJob<"test"> = {
  run(context, _job, signal) {
    const { tree, tests } = context.task.set;
    const checks = tests.map((command) => ({ kind: "tests", command }) as const);
    const operatorChecks = context.task.brief?.result === "code";
    return checkWithEarlier(context, { tree, outputs: [], checks, operatorChecks }, null, signal);
  },
};
