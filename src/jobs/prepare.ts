import { commitToPrepare, workingSets } from "../core/branches/start.js";
import type { Answers } from "../core/jobs.js";
import type { TreeRef } from "../core/step/tree.js";
import type { JobContext } from "./context.js";
import type { CodeJob } from "./definition.js";

/** Fetches the repository, pins its base commit, runs its setup and checks, and brings along any work so far. */
export const prepareJob: CodeJob<"prepare"> = {
  async run(context, { repository }, signal) {
    const { workspaces, task, blobs } = context;
    const wanted = task.phase.name === "preparing" ? commitToPrepare(task.phase) : null;
    const { commit, survey } = await workspaces.prepare(repository, task.sandbox, signal, wanted);
    return {
      commit,
      survey: blobs.add(survey),
      ...(task.base && { carried: await carryWork(context, commit) }),
    };
  },
};

async function carryWork(
  { workspaces, workspace, task }: JobContext,
  commit: string,
): Promise<NonNullable<Answers["prepare"]["carried"]>> {
  const pushed = task.git.pushed?.tree ?? null;
  const trees = workingSets(task).map(({ tree }) => tree);
  const carried = new Map<TreeRef, { tree: TreeRef; conflicts: string[] }>();
  for (const work of new Set(trees)) {
    if (work === null && pushed === null) continue;
    const merged = await workspaces.carry(workspace, { pushed, work }, commit);
    // Nobody is asked to resolve an earlier stage's files, so going back to one gives the branch as it is.
    const isUsable = work === task.set.tree || merged.conflicts.length === 0;
    carried.set(work, isUsable ? merged : await workspaces.carry(workspace, { pushed: work, work }, commit));
  }
  return {
    trees: trees.map((tree) => carried.get(tree)?.tree ?? null),
    conflicts: carried.get(task.set.tree)?.conflicts ?? [],
  };
}
