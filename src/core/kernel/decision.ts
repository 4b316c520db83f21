import { mapWords, type Text } from "../../text/sentence.js";
import type { Fact } from "../facts.js";
import type { Policy } from "../policy.js";
import { type Post, postRef } from "../post.js";
import type { Task } from "../task.js";
import type { Ref } from "./ref.js";

/** One decision in the making. Rules change its own copy of the task, which a refusal throws away. */
export interface Decision {
  readonly task: Task;
  readonly atMs: number;
  readonly policy: Policy;
  /** To be stored in the same commit as the task. */
  readonly blobs: { ref: Ref<unknown>; value: unknown }[];
  readonly facts: Fact[];
}

export type Refusal =
  | { reason: "notMember" | "notDecider" | "notActionApprover" | "cannotTakeOver" }
  /** The hold was settled or outdated before this arrived. */
  | { reason: "closed"; holdId: number }
  | { reason: "invalid"; problems: Text[] }
  | { reason: "tooManyTasks"; limit: number }
  | { reason: "tooManyMessages" | "ended" }
  /** Nothing to do and nobody to tell. */
  | { reason: "ignored" };

export const ignored: Refusal = { reason: "ignored" };

export function takeId({ task }: Decision): number {
  return task.nextId++;
}

/** Moves a value out of the task record and into a blob. */
export function storeBlob<T>(d: Decision, value: T): Ref<T> {
  const ref = `f${takeId(d)}` as Ref<T>;
  d.blobs.push({ ref, value });
  return ref;
}

export function post(d: Decision, value: Post, id: number = takeId(d)): void {
  d.blobs.push({ ref: postRef(id), value });
  d.task.posts.push(id);
  d.facts.push({ type: "posted", postId: id, kind: value.kind });
}

/** Asserts that a value is there. Only for what the rules guarantee, so a failure is a bug. */
export function sure<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`Expected ${what}.`);
  return value;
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

export function clipText(text: Text, length: number): Text {
  return mapWords(text, (words) => clip(words, length));
}
