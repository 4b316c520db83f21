import { draftIn } from "../core/step/draft.js";
import { stepById } from "../core/task.js";
import type { CodeJob } from "./definition.js";

/** Joins a step's files with those that passed while it ran. */
export const mergeJob: CodeJob<"merge"> = {
  run({ task, workspaces, workspace }, { step }) {
    const { base, tree } = draftIn(stepById(task, step));
    return workspaces.merge(workspace, { base, ours: task.set.tree, theirs: tree });
  },
};
