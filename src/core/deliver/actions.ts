import type { Text } from "../../text/sentence.js";
import { endTask } from "../control.js";
import type { Choice, SubjectOf } from "../hold.js";
import { clipText, type Decision, post } from "../kernel/decision.js";
import { isUnderWay, need } from "../kernel/scheduling.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { named } from "../policy.js";
import type { Action } from "./delivery.js";

export function pullRequestFor({ task, policy }: Pick<Decision, "task" | "policy">): Action | null {
  const { base, brief, set } = task;
  if (!base || brief?.result !== "code" || set.tree === null) return null;
  if (!named(policy.repositories, base.repository)?.opensPullRequests) return null;
  return { name: "pull request", command: null, repository: base.repository, tree: set.tree };
}

/** What follows the result's acceptance. Models picked the names; the commands are the operator's. */
export function actionsFor(d: Decision): Action[] {
  const { task, policy } = d;
  const pullRequest = pullRequestFor(d);
  const commands = (task.brief?.actions ?? []).flatMap((name) => {
    const action = named(policy.actions, name);
    if (!action || action.repository !== task.base?.repository) return [];
    return [{ name, command: action.command, repository: action.repository, tree: task.set.tree }];
  });
  return pullRequest ? [pullRequest, ...commands] : commands;
}

export function beginActions(d: Decision): void {
  d.task.phase = { name: "acting", actions: actionsFor(d), approved: false };
}

function isNext({ task: { phase } }: Decision, action: Action): boolean {
  const next = phase.name === "acting" ? phase.actions[0] : undefined;
  return next?.name === action.name && next.command === action.command && next.tree === action.tree;
}

export function approvePullRequest(d: Decision, shown: Action): void {
  if (d.task.phase.name === "acting" && isNext(d, shown)) d.task.phase.approved = true;
}

export function advanceActions(d: Decision): void {
  const { task } = d;
  if (task.phase.name !== "acting" || isUnderWay(task, "act") || holdsOf(task, "action").length > 0) return;
  const [action] = task.phase.actions;
  if (!action) return endTask(d, "accepted");
  if (!task.phase.approved) return askApproval(d, action, null);
  // The approval is used up here, so whatever happens next it cannot start a second run.
  task.phase.approved = false;
  need(d, { kind: "act", action });
}

function askApproval(d: Decision, action: Action, earlier: SubjectOf<"action">["earlier"]): void {
  openHold(d, { kind: "action", action, earlier }, ["approve", "skip"]);
}

export function actionChosen({ task: { phase } }: Decision, choice: Choice): void {
  if (phase.name !== "acting") throw new Error("No action is waiting.");
  if (choice.name === "approve") phase.approved = true;
  else phase.actions.shift();
}

/** Reported in every case, also when the task has been cancelled or steered since the action began. */
export function actionEnded(
  d: Decision,
  action: Action,
  { outcome, detail, url }: { outcome: "succeeded" | "failed" | "unknown"; detail: Text; url: string | null },
): void {
  const { phase } = d.task;
  const awaited = phase.name === "acting" && isNext(d, action);
  // A follow-up may have approved it again while it ran, and that approval must not pass to the next action.
  if (awaited) phase.approved = false;
  if (awaited && outcome !== "succeeded")
    return askApproval(d, action, { outcome, detail: clipText(detail, 2000) });
  post(d, { kind: "acted", action, outcome, detail, url });
  if (awaited) phase.actions.shift();
}
