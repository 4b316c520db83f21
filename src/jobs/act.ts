import { ownBranch } from "../core/branches/target.js";
import type { Action } from "../core/deliver/delivery.js";
import { named } from "../core/policy.js";
import { repliesOf, reviewOf } from "../workspace/actions/comments.js";
import { pullRequestBody } from "../workspace/reports.js";
import type { ActionRequest } from "../workspace/workspace.js";
import type { JobContext } from "./context.js";
import type { CodeJob } from "./definition.js";

/** The command, the tree and the target are those that were approved, whatever the settings say by now. */
async function requestFor(
  { access, task, blobs }: JobContext,
  { name, command, tree, target }: Action,
): Promise<ActionRequest> {
  if (command !== null)
    return { kind: "command", tree, command, ...(named(access, name) ?? { hosts: [], env: {} }) };
  if (target?.kind === "review")
    return {
      kind: "review",
      tree,
      pullRequest: target.pullRequest,
      review: await reviewOf(task, blobs, target),
    };
  return {
    kind: "pullRequest",
    tree,
    target: target ?? { kind: "open", branch: ownBranch(task), against: null },
    title: task.title,
    language: task.language,
    body: await pullRequestBody(task, blobs),
    replies: target?.kind === "push" && target.replies > 0 ? await repliesOf(task, blobs) : [],
  };
}

/** Makes a change outside: a push with its pull request and replies, a review, or an operator's command. */
export const actJob: CodeJob<"act"> = {
  run: async (context, { action }) =>
    context.workspaces.runAction(context.workspace, await requestFor(context, action)),
};
