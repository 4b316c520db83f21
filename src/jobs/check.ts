import { named } from "../core/policy.js";
import { draftIn } from "../core/step/draft.js";
import { stepById } from "../core/task.js";
import { readSpec } from "../store/read-blobs.js";
import type { CodeJob } from "./definition.js";
import { checkWithEarlier } from "./inputs/checked-files.js";
import { expectationsOfStep } from "./inputs/expectations.js";

/** Runs the checks on a step's draft. */
export const checkJob: CodeJob<"check"> = {
  async run(context, job, signal) {
    const step = stepById(context.task, job.step);
    const { outputs, checks } = await readSpec(context.blobs, step);
    const { base, tree } = draftIn(step);
    const expectations = await expectationsOfStep(context, step);
    // A coder that changed nothing may still have had a failing check to mend.
    const operatorChecks = named(context.policy.workers, step.role)?.writes !== "document";
    return checkWithEarlier(context, { tree, outputs, checks, operatorChecks, expectations }, base, signal);
  },
};
