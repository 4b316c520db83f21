import { conflictMarker } from "../workspace/git/carry.js";
import type { CodeJob } from "./definition.js";
import { checkWithEarlier } from "./inputs/checked-files.js";
import { expectationsOfGate } from "./inputs/expectations.js";

/** Runs the checks at a gate, on the tree that the steps were merged into. */
export const testJob: CodeJob<"test"> = {
  async run(context, _job, signal) {
    const { tree, tests } = context.task.set;
    const conflicted = await context.workspaces.existing(context.workspace, tree, context.task.git.conflicts);
    const checks = [
      ...tests.map((command) => ({ kind: "tests", command }) as const),
      ...conflicted.map(
        (path) => ({ kind: "occurrences", path, text: conflictMarker, min: 0, max: 0 }) as const,
      ),
    ];
    const operatorChecks = context.task.brief?.result === "code";
    const expectations = await expectationsOfGate(context);
    return checkWithEarlier(
      context,
      { tree, outputs: [], checks, operatorChecks, expectations },
      null,
      signal,
    );
  },
};
