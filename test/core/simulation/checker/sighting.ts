import type { Event, Timed } from "../../../../src/core/events.js";
import type { Fact } from "../../../../src/core/facts.js";
import type { Choice, Hold } from "../../../../src/core/hold.js";
import type { Answer } from "../../../../src/core/jobs.js";
import type { Effect } from "../../../../src/core/kernel/effect.js";
import type { Policy } from "../../../../src/core/policy.js";
import type { Post } from "../../../../src/core/post.js";
import type { Task } from "../../../../src/core/task.js";

/** An event that the core took, and what could be seen to follow from it. */
export interface Sighting {
  event: Timed<Event>;
  /** The operator's settings at the time. */
  policy: Policy;
  before: Task;
  after: Task;
  facts: Fact[];
  posts: Post[];
  /** The blobs that this event filed. */
  filed: unknown[];
  read: (ref: string) => unknown;
  /** The hold as its card first showed it. */
  click: { hold: Hold; choice: Choice } | null;
  /** A click that was taken, and left its hold open. */
  heldClick: { hold: Hold; choice: Choice } | null;
  /** The click was made earlier, and takes effect only now. */
  released: boolean;
  started: Effect | null;
  /** An effect that finished or was lost while the task still waited for it. */
  ended: Effect | null;
  answer: Answer | null;
  /** Someone replanned, steered the plan or the brief, or sent the work back. */
  changedCourse: boolean;
  /** Request changes, where it adds a step and leaves the brief as it is. */
  editRequested: boolean;
  cancelled: boolean;
}

export type Check = (sighting: Sighting) => void;

export class Violation extends Error {
  constructor(
    readonly rule: number,
    problem: string,
  ) {
    super(`Rule ${rule} is broken: ${problem}.`);
  }
}

export function demand(rule: number, holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Violation(rule, problem);
}

export function isStepWork(job: Effect["job"]): job is Effect["job"] & { step: string } {
  return ["work", "check", "screen", "review", "merge"].includes(job.kind);
}

export function changesOutside({ kind }: Effect["job"]): boolean {
  return kind === "act" || kind === "call";
}

export function isLive({ state }: Effect): boolean {
  return state.phase !== "running" || state.awaited;
}
