import { advance } from "./advance.js";
import { finishEffect, loseEffect, startEffect } from "./attempts.js";
import { settleDueClick, settleHold } from "./choice-rules.js";
import { pullRequestSeen } from "./branches/following.js";
import { control, handOver, loseThread } from "./control.js";
import type { Event, Requested, Timed } from "./events.js";
import { beginTask, newTask, refuseRequest } from "./intake/request.js";
import { type Decision, ignored, type Refusal } from "./kernel/decision.js";
import { wake } from "./kernel/waiting.js";
import type { Policy } from "./policy.js";
import { beginRun, noteReader } from "./schedule/run.js";
import type { Task } from "./task.js";
import { pickSuggestion } from "./thread/discussion.js";
import { messageChanged, said } from "./thread/messages.js";

export type Outcome =
  ({ ok: true } & Pick<Decision, "task" | "blobs" | "facts">) | { ok: false; refusal: Refusal };

export function create(event: Timed<Requested>, policy: Policy): Outcome {
  const refusal = refuseRequest(event, policy);
  if (refusal) return { ok: false, refusal };
  const d: Decision = { task: newTask(event, policy), atMs: event.atMs, policy, blobs: [], facts: [] };
  beginTask(d, event);
  if (event.run) beginRun(d, event.run);
  return conclude(d);
}

/** Pure: the same task, event and policy give the same outcome, and none of them is changed. */
export function decide(task: Task, event: Timed<Event>, policy: Policy): Outcome {
  const d: Decision = { task: copy(task), atMs: event.atMs, policy, blobs: [], facts: [] };
  noteReader(d.task, event);
  const refusal = apply(d, event);
  return refusal ? { ok: false, refusal } : conclude(d);
}

function conclude(d: Decision): Outcome {
  advance(d);
  return { ok: true, task: d.task, blobs: d.blobs, facts: d.facts };
}

function apply(d: Decision, event: Event): Refusal | void {
  switch (event.type) {
    case "holdSettled":
      return settleHold(d, event);
    case "suggestionPicked":
      return pickSuggestion(d, event);
    case "said":
      return said(d, event);
    case "messageChanged":
      return messageChanged(d, event);
    case "paused":
    case "resumed":
    case "cancelled":
      return control(d, event);
    case "handedOver":
      return handOver(d, event);
    case "effectStarted":
      return startEffect(d, event);
    case "effectFinished":
      return finishEffect(d, event);
    case "effectLost":
      return loseEffect(d, event);
    case "pullRequestSeen":
      return pullRequestSeen(d, event);
    case "woke":
      return settleDueClick(d) ? undefined : wake(d);
    case "threadOpened":
      if (d.task.thread !== null) return ignored;
      d.task.thread = event.thread;
      return;
    case "threadLost":
      return loseThread(d, event.cause);
  }
}

/** A task is plain JSON, which this copies several times faster than `structuredClone`. */
function copy<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy) as T;
  const result = { ...value };
  for (const key in result) result[key] = copy(result[key]);
  return result;
}
