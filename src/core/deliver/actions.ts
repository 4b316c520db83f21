import { sentence } from "../../text/sentence.js";
import { follow } from "../branches/following.js";
import { isOwnBranch, ownBranch, pushTarget } from "../branches/target.js";
import { endTask } from "../control.js";
import type { Choice, SubjectOf } from "../hold.js";
import type { Answers } from "../jobs.js";
import { clipText, type Decision, post } from "../kernel/decision.js";
import { isUnderWay, need } from "../kernel/scheduling.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { named } from "../policy.js";
import type { Action } from "./delivery.js";

/** The push that may follow acceptance. Null when the code can only be delivered as a patch. */
export function pullRequestFor({ task, policy }: Pick<Decision, "task" | "policy">): Action | null {
  const { base, brief, set } = task;
  if (!base || brief?.result !== "code") return null;
  const target = named(policy.repositories, base.repository)?.opensPullRequests ? pushTarget(task) : null;
  if (!target) return null;
  // With no change, there may still be comments to answer, or a pushed branch without its pull request.
  const hasMoreToDo =
    target.kind === "push" ? target.replies > 0 : task.git.start?.branch?.name === target.branch;
  if (set.tree === null && !hasMoreToDo) return null;
  return { name: "pull request", command: null, repository: base.repository, tree: set.tree, target };
}

/** What follows the result's acceptance. Models picked the names; the commands are the operator's. */
export function actionsFor(d: Decision): Action[] {
  const { task, policy } = d;
  const pullRequest = pullRequestFor(d);
  // An operator's command has secrets, which a fork's code must never be near.
  const asked = task.git.start?.foreign ? [] : (task.brief?.actions ?? []);
  const commands = asked.flatMap((name) => {
    const action = named(policy.actions, name);
    if (!action || action.repository !== task.base?.repository) return [];
    return [
      { name, command: action.command, repository: action.repository, tree: task.set.tree, target: null },
    ];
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

/** What runs is what the card showed, even if polling has since changed what a new card would say. */
export function approvePullRequest(d: Decision, shown: Action): void {
  const { phase } = d.task;
  if (phase.name !== "acting" || !isNext(d, shown)) return;
  phase.actions[0] = shown;
  phase.approved = true;
}

export function advanceActions(d: Decision): void {
  const { task } = d;
  if (task.phase.name !== "acting" || isUnderWay(task, "act") || holdsOf(task, "action").length > 0) return;
  const [action] = task.phase.actions;
  if (!action) {
    task.git.answering = [];
    task.git.conflicts = [];
    return endTask(d, task.brief?.purpose === "review" ? "answered" : "accepted");
  }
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

type Ended = Omit<Answers["act"], "succeeded"> & { outcome: "succeeded" | "failed" | "unknown" };

/** Reported in every case, also when the task has been cancelled or steered since the action began. */
export function actionEnded(
  d: Decision,
  action: Action,
  { outcome, detail, url, pushed, moved }: Ended,
): void {
  const { phase } = d.task;
  const awaited = phase.name === "acting" && isNext(d, action);
  // A follow-up may have approved it again while it ran, and that approval must not pass to the next action.
  if (awaited) phase.approved = false;
  if (awaited && moved) {
    post(d, { kind: "repositoryNews", text: sentence("github.checkingAgain", { why: detail }), url: "" });
    return catchUp(d, action);
  }
  if (awaited && outcome !== "succeeded")
    return askApproval(d, action, { outcome, detail: clipText(detail, 2000) });
  post(d, { kind: "acted", action, outcome, detail, url });
  if (pushed) recordPush(d, action, pushed, url ?? "");
  if (awaited) phase.actions.shift();
}

/** The branch is no longer where the files were checked, so the acceptance and the approval are void. */
function catchUp({ task }: Decision, { repository, target }: Action): void {
  const name = target?.kind === "push" ? `#${target.pullRequest}` : ownBranch(task);
  task.phase = { name: "locating", repository, named: name, next: "recheck", isAsked: false };
}

function recordPush(
  d: Decision,
  { tree, target }: Action,
  pushed: NonNullable<Ended["pushed"]>,
  url: string,
): void {
  const { git, phase } = d.task;
  const branch = target?.kind === "push" ? target.branch : ownBranch(d.task);
  if (branch === ownBranch(d.task)) git.opened += 1;
  git.pushed = { ...pushed, tree };
  git.pushedStages = d.task.closed.length;
  git.answering = [];
  const isCancelled = phase.name === "ended" && phase.ending === "cancelled";
  if (isOwnBranch(d.task, branch) && !isCancelled) follow(d, pushed.pullRequest, url);
}
