import type { Action } from "../core/deliver/delivery.js";
import { named } from "../core/policy.js";
import { pullRequestBody } from "../workspace/reports.js";
import type { ActionRequest } from "../workspace/workspace.js";
import type { JobContext } from "./context.js";
import type { CodeJob } from "./definition.js";

/** The command and the tree are those that were approved, whatever the settings say by now. */
async function requestFor(
  { access, task, blobs }: JobContext,
  { name, command, tree }: Action,
): Promise<ActionRequest> {
  if (command !== null)
    return { kind: "command", tree, command, ...(named(access, name) ?? { hosts: [], env: {} }) };
  return { kind: "pullRequest", tree, title: task.title, body: await pullRequestBody(task, blobs) };
}

/** Opens the pull request, or runs an operator's command. */
export const actJob: CodeJob<"act"> = {
  run: async (context, { action }) =>
    context.workspaces.runAction(context.workspace, await requestFor(context, action)),
};
