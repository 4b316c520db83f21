import type { Closure, Hold } from "../hold.js";
import { changesOutside, isTalk, type Job, stepOf } from "../jobs.js";
import type { Task } from "../task.js";
import { type Decision, takeId } from "./decision.js";
import { type Effect, isAwaited, type Loop } from "./effect.js";
import { nothing } from "./spend.js";
import { closeHold, holdsOf } from "./waiting.js";

export const newLoop: Loop = {
  turn: 1,
  transcript: null,
  tools: false,
  called: null,
  failedCalls: [],
  outgrown: null,
  windowTokens: null,
  repair: null,
  roomy: false,
  browsed: null,
  spent: nothing,
};

export function addEffect(d: Decision, effect: Omit<Effect, "id">): Effect {
  const added = { ...effect, id: takeId(d) };
  d.task.effects.push(added);
  return added;
}

/** The next effect of a job that is under way. */
export function carryOn(d: Decision, job: Job, loop: Loop): void {
  addEffect(d, { job, loop, dueAtMs: d.atMs, faults: null, state: { phase: "due" } });
}

export function isUnderWay(task: Task, kind: Job["kind"]): boolean {
  return task.effects.some((effect) => effect.job.kind === kind && isAwaited(effect));
}

function jobKey(job: Job): string {
  const subject = job.kind === "digest" ? job.part : job.kind === "listen" ? job.holdId : stepOf(job);
  return `${job.kind} ${subject}`;
}

/** Starts a job unless it is under way, so `advance` can state what is needed as often as it likes. */
export function need(d: Decision, job: Job): void {
  const key = jobKey(job);
  if (d.task.effects.some((effect) => isAwaited(effect) && jobKey(effect.job) === key)) return;
  carryOn(d, job, newLoop);
}

/** Nothing starts while a task is paused, or is waiting at a limit. */
export function isHalted(task: Task): boolean {
  return task.paused !== null || holdsOf(task, "limit").length > 0;
}

export function mayStart(task: Task, { job, state }: Effect): boolean {
  // A task that is paused, or waiting at a limit, still reads and answers mentions.
  const talks = isTalk(job) || job.kind === "read";
  return state.phase === "due" && task.paused?.why !== "threadLost" && (talks || !isHalted(task));
}

/** A running effect stays due, so that its loss is noticed if whoever runs it dies. */
export function dueEffects(task: Task): Effect[] {
  return task.effects.filter((effect) => effect.state.phase === "running" || mayStart(task, effect));
}

const outdated: Closure = { how: "outdated" };

/** Stops waiting for these jobs, and closes their cards. An outside change that has begun goes on. */
export function dropJobs(d: Decision, matches: (job: Job) => boolean, closure: Closure = outdated): void {
  const { task } = d;
  for (const { job, state } of task.effects) {
    if (state.phase === "running" && !changesOutside(job) && matches(job)) state.awaited = false;
  }
  task.effects = task.effects.filter(({ job, state }) => state.phase === "running" || !matches(job));
  for (const hold of holdsOf(task, "fault")) if (matches(hold.subject.job)) closeHold(d, hold, closure);
  for (const hold of holdsOf(task, "call")) {
    if (matches({ kind: "work", step: hold.subject.step })) closeHold(d, hold, closure);
  }
}

/** Drops the jobs and holds that a change of plan or brief has outdated. Reading and answering mentions go on. */
export function outdateWork(d: Decision, keeps: (hold: Hold) => boolean = () => false): void {
  dropJobs(d, (job) => !isTalk(job) && job.kind !== "read" && job.kind !== "digest");
  for (const hold of d.task.holds) {
    if (hold.subject.kind !== "fault" && !keeps(hold)) closeHold(d, hold, outdated);
  }
}
