import { sure } from "../core/kernel/decision.js";
import { readPull } from "../github/pull-requests.js";
import type { CodeJob } from "./definition.js";

/** Runs the repository's checks on a pull request's head, and on the commit that it branched from. */
export const compareJob: CodeJob<"compare"> = {
  async run({ task, blobs, workspaces, workspace }, _job, signal) {
    const { commit, pullRequest } = sure(task.git.start, "a pull request");
    const github = sure(workspaces.github(sure(task.base, "a repository").repository), "GitHub");
    const pull = await readPull(github, sure(pullRequest, "a pull request").number);
    const { tree, leftOut } = await workspaces.asTree(workspace, commit);
    const report = await workspaces.runChecks(
      workspace,
      { tree, outputs: [], checks: [], operatorChecks: true },
      signal,
    );
    const description = blobs.add(pull ? `${pull.title}\n\n${pull.body}` : "");
    return { tree, report: blobs.add(report), description, leftOut: leftOut.length };
  },
};
