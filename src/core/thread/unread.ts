import type { ThreadMessage } from "../hold.js";
import type { Decision, Refusal } from "../kernel/decision.js";
import { isAwaited } from "../kernel/effect.js";
import { addEffect, dropJobs, isUnderWay, need, newLoop } from "../kernel/scheduling.js";
import { holdsOf } from "../kernel/waiting.js";
import type { Task } from "../task.js";

const maxWaitingMentions = 10;
const maxUnread = 100;
/** People often write one thought as several messages. A pause this long ends the burst. */
const burstPauseMs = 2000;

/** Puts a message last in the queue, in place of any earlier version of it. */
export function addUnread(d: Decision, message: ThreadMessage): Refusal | void {
  const { task } = d;
  removeUnread(d, message.id);
  const mentions =
    task.unread.filter(({ mentionsTiller }) => mentionsTiller).length +
    task.effects.filter((effect) => effect.job.kind === "answer" && isAwaited(effect)).length;
  if (task.unread.length >= maxUnread || (message.mentionsTiller && mentions >= maxWaitingMentions))
    return { reason: "tooManyMessages" };
  task.unread.push(message);
  // A call that has not begun starts over with this message in it, and one that has failed gets another try.
  const joinable = task.effects.some(
    ({ job, state, faults }) => job.kind === "replies" && state.phase !== "running" && faults === null,
  );
  if (joinable) dropJobs(d, ({ kind }) => kind === "replies");
}

/** A call that was given the message is dropped, since it names messages by their place in the queue. */
export function removeUnread(d: Decision, id: string): void {
  const place = d.task.unread.findIndex((message) => message.id === id);
  if (place < 0) return;
  d.task.unread.splice(place, 1);
  dropJobs(
    d,
    (job) => (job.kind === "mention" && place === 0) || (job.kind === "replies" && place < job.count),
  );
}

/** A reply under a questions card is first read as a possible answer. */
export function awaitsListening(task: Task, { id }: ThreadMessage): boolean {
  return holdsOf(task, "questions").some(
    ({ subject }) => subject.replies.some((reply) => reply.id === id) && !subject.read.includes(id),
  );
}

/** Reads the queue in order, so that a later change overrides an earlier: a mention alone, plain replies together. */
export function advanceUnread(d: Decision): void {
  const { task, atMs } = d;
  const [first] = task.unread;
  const threadIsRead = task.material !== null && !isUnderWay(task, "read");
  const free = !isUnderWay(task, "mention") && !isUnderWay(task, "replies");
  if (first && free && threadIsRead && !awaitsListening(task, first)) {
    if (first.mentionsTiller) return need(d, { kind: "mention" });
    const end = task.unread.findIndex(
      (message) => message.mentionsTiller || message.onlyFiles || awaitsListening(task, message),
    );
    const job = { kind: "replies", count: end < 0 ? task.unread.length : end } as const;
    addEffect(d, { job, loop: newLoop, dueAtMs: atMs + burstPauseMs, faults: null, state: { phase: "due" } });
  }
  // Someone who clicks has finished writing.
  if (!task.holds.some(({ click }) => click !== null)) return;
  for (const effect of task.effects) {
    if (effect.job.kind === "replies" && !effect.faults) effect.dueAtMs = Math.min(effect.dueAtMs, atMs);
  }
}

/** Something that reading the queue depends on has failed, or cannot be paid for. */
export function cannotRead({ effects }: Task): boolean {
  return effects.some(
    (effect) =>
      ["read", "listen", "mention", "replies"].includes(effect.job.kind) &&
      isAwaited(effect) &&
      (effect.faults !== null || effect.state.phase === "failed" || effect.state.phase === "starved"),
  );
}
