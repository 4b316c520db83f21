import { sure } from "../../core/kernel/decision.js";
import { JobFault } from "../../core/kernel/fault.js";
import type { TreeRef } from "../../core/step/tree.js";
import { postReview } from "../../github/comments.js";
import { sentence, type Text } from "../../text/sentence.js";
import type { Copies } from "../copies/copies.js";
import { cutMiddle } from "../cut.js";
import type { FileSet } from "../file-set.js";
import { scrub } from "../git/remote.js";
import type { ActionOutcome, ActionRequest, TaskWorkspace } from "../workspace.js";
import { failure, pushAndPropose } from "./pull-request.js";

const maxDetailCharacters = 2500;

export interface ActionContext {
  folder: string;
  copies: Copies;
  rehearse: boolean;
  open(workspace: TaskWorkspace, tree: TreeRef): Promise<FileSet>;
}

export async function runAction(
  context: ActionContext,
  workspace: TaskWorkspace,
  action: ActionRequest,
): Promise<ActionOutcome> {
  if (context.rehearse) return { succeeded: true, detail: rehearsal(action), url: null };
  try {
    // The command is the operator's, but it runs code that a model wrote, so it too is sandboxed.
    const files = await context.open({ ...workspace, sandbox: "native", threadFiles: {} }, action.tree);
    return await (action.kind === "command"
      ? runCommand(context, files, action)
      : onGitHub(context, files, action));
  } catch (error) {
    if (error instanceof JobFault) return failure(error.fault.cause);
    throw error;
  }
}

async function runCommand(
  { copies }: ActionContext,
  files: FileSet,
  { command, hosts, env }: Extract<ActionRequest, { kind: "command" }>,
): Promise<ActionOutcome> {
  const never = new AbortController().signal;
  const { exitCode, output } = await copies.runFresh(files, { command, allowedHosts: hosts, env }, never);
  const printed = cutMiddle(scrub(output.trimEnd(), Object.values(env)).trim(), maxDetailCharacters);
  if (exitCode !== 0 && exitCode !== null)
    return failure(sentence("workspace.exitedWith", { output: printed, exitCode }));
  return { succeeded: exitCode === 0, detail: printed || sentence("workspace.printedNothing"), url: null };
}

async function onGitHub(
  { folder }: ActionContext,
  files: FileSet,
  action: Exclude<ActionRequest, { kind: "command" }>,
): Promise<ActionOutcome> {
  const base = sure(files.base, "a repository");
  const { github } = base.mirror.remote;
  if (!github) return failure(sentence("github.notOnGitHub", { repository: base.mirror.name }));
  if (!github.signsIn) return failure(sentence("github.notSignedIn"));
  if (action.kind === "pullRequest") return pushAndPropose({ folder, github, base }, files, action);
  const url = await postReview(github, action.pullRequest, action.review);
  return { succeeded: true, detail: sentence("github.reviewPosted", { number: action.pullRequest }), url };
}

function rehearsal(action: ActionRequest): Text {
  switch (action.kind) {
    case "command":
      return sentence("github.wouldRun", { command: action.command });
    case "review":
      return sentence("github.wouldReview", { number: action.pullRequest });
    case "pullRequest":
      return sentence("github.wouldPush", {
        branch: action.target.branch,
        title: action.title,
        opens: action.target.kind === "open",
      });
  }
}
