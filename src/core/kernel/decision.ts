import type { Constraint, StageName } from "../intake/brief.js";
import type { Fact } from "../facts.js";
import type { Policy } from "../policy.js";
import { type Post, postRef } from "../post.js";
import type { Ref } from "./ref.js";
import type { Stage } from "../plan/stage.js";
import { draftOf, type Step } from "../step/step.js";
import { stageName, type Task } from "../task.js";

/** One decision in the making. Rules change its own copy of the task, which a refusal throws away. */
export interface Decision {
  readonly task: Task;
  readonly atMs: number;
  readonly policy: Policy;
  /** To be stored in the same commit as the task. */
  readonly blobs: { ref: Ref; value: unknown }[];
  readonly facts: Fact[];
}

export type Refusal =
  | { reason: "notMember" | "notDecider" | "notActionApprover" | "cannotTakeOver" }
  /** The hold was settled or outdated before this arrived. */
  | { reason: "closed"; holdId: number }
  | { reason: "invalid"; problems: string[] }
  | { reason: "tooManyTasks"; limit: number }
  | { reason: "tooManyMessages" | "ended" }
  /** Nothing to do and nobody to tell. */
  | { reason: "ignored" };

export const ignored: Refusal = { reason: "ignored" };

export function takeId({ task }: Decision): number {
  return task.nextId++;
}

/** Moves a value out of the task record and into a blob. */
export function storeBlob(d: Decision, value: unknown): Ref {
  const ref = `f${takeId(d)}`;
  d.blobs.push({ ref, value });
  return ref;
}

export function post(d: Decision, value: Post, id: number = takeId(d)): void {
  d.blobs.push({ ref: postRef(id), value });
  d.task.posts.push(id);
  d.facts.push({ type: "posted", postId: id, kind: value.kind });
}

export function constrain(d: Decision, constraint: Constraint): void {
  const ref = storeBlob(d, constraint);
  d.task.constraints.push(ref);
  d.facts.push({ type: "constrained", constraint: ref });
  for (const draft of (d.task.stage?.steps ?? []).map(draftOf)) if (draft) draft.cacheKey = null;
}

/** For what the rules themselves guarantee to be there. */
export function sure<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`Expected ${what}.`);
  return value;
}

export function openStage(task: Task): Stage {
  return sure(task.stage, "an open stage");
}

export function stepById(task: Task, id: string): Step {
  return sure(
    openStage(task).steps.find((step) => step.id === id),
    `the step ${id}`,
  );
}

export function aboutStep(
  task: Task,
  step: Step,
): { stage: StageName; step: string; title: string; role: string } {
  return { stage: sure(stageName(task), "a stage"), step: step.id, title: step.title, role: step.role };
}

/** For text that the task record keeps inline. */
export function clip(text: string, length: number): string {
  const characters = Array.from(
    text
      .slice(0, 8 * length)
      .replaceAll(/\s+/g, " ")
      .trim(),
  );
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}
