import { JobFault } from "../../core/kernel/fault.js";
import type { Copies } from "../copies/copies.js";
import { cutMiddle } from "../cut.js";
import type { FileSet } from "../file-set.js";
import { scrub } from "../git/remote.js";
import type { GitHubSettings } from "../settings.js";
import type { ActionOutcome, ActionRequest, TaskWorkspace } from "../workspace.js";
import { branchFor, failure, openPullRequest } from "./pull-request.js";

const maxDetailCharacters = 2500;

export interface ActionContext {
  folder: string;
  copies: Copies;
  github: GitHubSettings;
  rehearse: boolean;
  open(workspace: TaskWorkspace, tree: ActionRequest["tree"]): Promise<FileSet>;
}

export async function runAction(
  context: ActionContext,
  workspace: TaskWorkspace,
  action: ActionRequest,
): Promise<ActionOutcome> {
  if (context.rehearse) return { succeeded: true, detail: rehearsal(workspace, action), url: null };
  try {
    // The command is the operator's, but it runs code that a model wrote, so it too is sandboxed.
    const files = await context.open({ ...workspace, sandbox: "native", threadFiles: {} }, action.tree);
    if (action.kind === "pullRequest")
      return await openPullRequest(
        context.folder,
        files,
        { ...action, taskId: workspace.taskId },
        context.github,
      );
    const { command, hosts, env } = action;
    const never = new AbortController().signal;
    const { exitCode, output } = await context.copies.runFresh(
      files,
      { command, allowedHosts: hosts, env },
      never,
    );
    const status = exitCode === 0 || exitCode === null ? "" : `\n[Exit status ${exitCode}]`;
    const detail =
      (scrub(output.trimEnd(), Object.values(env)) + status).trim() || "The command printed nothing.";
    return { succeeded: exitCode === 0, detail: cutMiddle(detail, maxDetailCharacters), url: null };
  } catch (error) {
    if (error instanceof JobFault) return failure(error.message);
    throw error;
  }
}

function rehearsal(workspace: TaskWorkspace, action: ActionRequest): string {
  const would =
    action.kind === "command"
      ? `run: ${action.command}`
      : `pushed ${branchFor(workspace.taskId)} and opened the draft pull request "${action.title}".`;
  return `Nothing was run, because this is a rehearsal. Tiller would have ${would}`;
}
