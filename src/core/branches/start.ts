import { catalogFor } from "../../text/languages.js";
import { say, sentence } from "../../text/sentence.js";
import type { SubjectOf } from "../hold.js";
import type { Answers, JobOf } from "../jobs.js";
import { clip, type Decision, post, storeBlob, sure } from "../kernel/decision.js";
import { isUnderWay, need } from "../kernel/scheduling.js";
import { openHold } from "../kernel/waiting.js";
import { logDecision } from "../plan/decision-log.js";
import { enterStage, planRoute } from "../plan/replan.js";
import { raiseSize } from "../plan/rigour.js";
import type { WorkingSet } from "../plan/stage.js";
import { named } from "../policy.js";
import { openStage, type Task } from "../task.js";
import { ask } from "../thread/discussion.js";
import { type AfterMove, baseBranchName, type Place } from "./place.js";
import { ownBranch } from "./target.js";

type PhaseOf<Name> = Extract<Task["phase"], { name: Name }>;
type Move = Omit<PhaseOf<"preparing">, "name">;

const maxConflicts = 50;

/** `asked` is what people have just named. Without it, the task catches up with the branch that it is on. */
export function locate({ task }: Decision, repository: string, next: AfterMove, asked: string | null): void {
  task.phase = { name: "locating", repository, next, named: asked, isAsked: asked !== null };
}

export function advanceLocating(d: Decision, { repository, named: name }: PhaseOf<"locating">): void {
  // A push that has begun is about to move the branch.
  if (!isUnderWay(d.task, "act")) need(d, { kind: "locate", repository, named: name ?? whereItIs(d.task) });
}

function whereItIs(task: Task): string {
  const { pushed, start } = task.git;
  const number = pushed?.pullRequest ?? start?.pullRequest?.number;
  if (number !== undefined) return `#${number}`;
  // On the configured base, only a push whose outcome was lost can have left something newer.
  return start?.branch?.name ?? ownBranch(task);
}

/** Puts the task on the commit that its new brief calls for, and goes on from there. */
export function startOn(d: Decision, repository: string): void {
  const { task } = d;
  const { startFrom, purpose } = sure(task.brief, "a brief");
  const next = purpose === "review" ? "review" : "plan";
  // Intake has not seen CI's logs, so any step that it wrote cannot reproduce the failure.
  if (purpose === "fixCi") {
    sure(task.brief, "a brief").plan = null;
    raiseSize(d, "ci");
  }
  if (startFrom !== "" && startFrom !== task.git.asked) return locate(d, repository, next, startFrom);
  if (!task.base && purpose !== "change") return locate(d, repository, next, baseBranchName);
  if (!task.base) task.phase = { name: "preparing", repository, next, place: null };
  else if (purpose !== "change" || mayHaveMoved(d)) locate(d, repository, next, null);
  else planRoute(d);
}

/** Whether a follow-up could find its commit out of date. */
function mayHaveMoved({ task, policy }: Decision): boolean {
  const { base, git, stage, accepted } = task;
  if (!base || stage) return false;
  const mayHavePushed = accepted !== null && named(policy.repositories, base.repository)?.opensPullRequests;
  return git.start !== null || mayHavePushed === true;
}

export function located(
  d: Decision,
  { place, similar, failures }: Answers["locate"],
  { named: name }: JobOf<"locate">,
): void {
  const { task } = d;
  if (task.phase.name !== "locating") throw new Error("Nothing is being located.");
  const { repository, next, isAsked } = task.phase;
  if (!place && !isAsked && name === ownBranch(task) && next !== "review") return goOn(d, next);
  if (!place) return askWhere(d, sentence("github.notFound", { name: clip(name, 200), repository }), similar);
  if (next === "review" && !place.pullRequest)
    return askWhere(d, sentence("github.noPullRequest", { name: clip(name, 200) }), []);
  if (isAsked) task.git.asked = name;
  // Work on a pull request that has been merged goes on from the branch that it went into.
  if (next !== "review" && place.pullRequest?.state === "merged") {
    const { number, url, against } = place.pullRequest;
    const isKnown = !isAsked && task.git.pushed !== null && task.git.following === null;
    if (!isKnown) post(d, { kind: "repositoryNews", text: sentence("github.merged", { number }), url });
    task.git.following = null;
    task.phase = { ...task.phase, named: against, isAsked: false };
    return;
  }
  if (next === "plan") task.git.answering = failures;
  if (next === "plan" && task.brief?.purpose === "fixCi" && failures.length === 0) {
    const text = sentence("github.noFailedJobs", { commit: place.commit.slice(0, 12) });
    post(d, { kind: "repositoryNews", text, url: "" });
  }
  const move = { repository, next, place };
  if (!place.foreign || task.git.trusted === place.commit) return moveTo(d, move);
  task.phase = { name: "trusting", ...move };
  openHold(d, { kind: "fork", repository, place }, ["approve", "cancel"]);
}

/** A name that leads nowhere is a question. Falling back to the base has to be somebody's choice. */
export function askWhere(d: Decision, question: ReturnType<typeof sentence>, suggestions: string[]): void {
  d.task.phase = { name: "asking" };
  const t = catalogFor(d.task.language);
  ask(d, [{ text: say(question, t), suggestions, assumption: t.github.assumeBase }], null);
}

export function forkTrusted(d: Decision, { place }: SubjectOf<"fork">): void {
  const { task } = d;
  if (task.phase.name !== "trusting") throw new Error("No fork is waiting.");
  task.git.trusted = place.commit;
  moveTo(d, { repository: task.phase.repository, next: task.phase.next, place });
}

/** A review compares the pull request with the commit that it branched from, so that one is its base. */
export function commitToPrepare({ place, next }: Move): string | null {
  return next === "review" ? (place?.pullRequest?.mergeBase ?? null) : (place?.commit ?? null);
}

function moveTo(d: Decision, move: Move): void {
  const { task } = d;
  const isThere = task.base?.commit === commitToPrepare(move) && !task.git.pushed?.tree;
  if (!isThere) {
    task.phase = { name: "preparing", ...move };
    return;
  }
  arriveAt(task, move.place);
  goOn(d, move.next);
}

/** Each holds a tree that is laid over the base, so each has to move with it. The present one is first. */
export function workingSets(task: Task): WorkingSet[] {
  return [task.set, ...(task.stage ? [task.stage.before] : []), ...task.closed.map(({ before }) => before)];
}

export function prepared(d: Decision, { commit, survey, carried }: Answers["prepare"]): void {
  const { task } = d;
  if (task.phase.name !== "preparing") throw new Error("No repository is being prepared.");
  const { repository, place, next } = task.phase;
  if (task.base && carried) {
    for (const [i, set] of workingSets(task).entries()) set.tree = carried.trees[i] ?? null;
    task.git.conflicts = [...new Set([...carried.conflicts, ...task.git.conflicts])].slice(0, maxConflicts);
    if (carried.conflicts.length > 0) {
      const text = sentence("github.conflicts", { paths: carried.conflicts.slice(0, 10) });
      post(d, { kind: "repositoryNews", text, url: "" });
    }
    task.git.earlierBases.push({ commit: task.base.commit, untilId: task.nextId });
    if (task.git.pushed) task.git.pushed.tree = null;
    // What was accepted was checked on another commit.
    task.accepted = null;
  }
  task.base = { repository, commit, survey };
  arriveAt(task, place);
  goOn(d, next, carried?.conflicts ?? []);
}

function arriveAt(task: Task, place: Place | null): void {
  const { git } = task;
  const { branch = null, pullRequest = null } = place ?? {};
  if (git.pushed?.pullRequest !== pullRequest?.number) git.pushed = null;
  if (git.following?.number !== pullRequest?.number) git.following = null;
  git.start = place;
  if (branch?.name !== ownBranch(task)) git.against = branch?.name ?? pullRequest?.against ?? null;
}

function goOn(d: Decision, next: AfterMove, conflicts: string[] = []): void {
  const { task } = d;
  if (next === "review") {
    // A review has no stages, whatever route its brief gave.
    task.route = [];
    task.phase = { name: "reviewing", compared: null, critique: null };
    return;
  }
  if (next === "recheck") return recheck(d, conflicts);
  planRoute(d);
}

/** The accepted work has been merged with a branch that moved, and nobody has checked or accepted that. */
function recheck(d: Decision, conflicts: string[]): void {
  const { task } = d;
  const { github } = catalogFor(task.language);
  const goal = conflicts.length > 0 ? github.resolveGoal : github.recheckGoal;
  task.route.push({ name: conflicts.length > 0 ? "build" : "verify", goal: storeBlob(d, goal), steps: 1 });
  task.accepted = null;
  task.approvedAllBy = null;
  sure(task.brief, "a brief").firstStage = task.closed.length;
  enterStage(d);
  logDecision(d, "The branch moved before the push, and the accepted work was merged with it.");
  // With nothing to resolve there is nothing to plan: a stage without steps goes straight to its gate.
  if (conflicts.length === 0) openStage(task).phase = { name: "working" };
  else raiseSize(d, "replanned");
}

/** The task with the base that the trees of this hold or post were laid over. */
export function asItWasAt(task: Task, id: number): Task {
  const earlier = task.git.earlierBases.find(({ untilId }) => id < untilId);
  if (!earlier || !task.base) return task;
  return { ...task, base: { ...task.base, commit: earlier.commit }, git: { ...task.git, start: null } };
}
