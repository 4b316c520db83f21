import { named } from "../core/policy.js";
import { draftIn } from "../core/step/draft.js";
import { stepById } from "../core/task.js";
import { readSpec } from "../store/read-blobs.js";
import type { CodeJob } from "./definition.js";

/** Runs the checks on a step's draft. */
export const checkJob: CodeJob<"check"> = {
  async run({ task, blobs, policy, workspaces, workspace }, job, signal) {
    const step = stepById(task, job.step);
    const { outputs, checks } = await readSpec(blobs, step);
    const { tree } = draftIn(step);
    const operatorChecks = named(policy.workers, step.role)?.writes !== "document";
    return workspaces.runChecks(workspace, { tree, outputs, checks, operatorChecks }, signal);
  },
};
