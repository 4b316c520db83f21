import type { Logger } from "pino";
import { asItWasAt } from "../../core/branches/start.js";
import type { Delivery } from "../../core/deliver/delivery.js";
import type { Task } from "../../core/task.js";
import { taskKey } from "../../runtime/task-keys.js";
import type { Tasks } from "../../runtime/tasks.js";
import type { Blobs } from "../../store/blobs.js";
import type { IndexChange } from "../../store/store.js";
import type { SlackApi } from "../api.js";
import { type Card, catalogOf, type File } from "../cards/card.js";
import { cardsOf } from "../cards/cards.js";
import { post, update } from "./deliver.js";
import { type Stop, type SendAttempt, wait } from "./attempt.js";
import { progressEveryMs } from "./follower.js";
import { opening, resolvePendingPost, checkForDuplicates } from "./pending-posts.js";
import { sendDue, SentRecord, unpostedHolds } from "./record.js";
import { refusalNotice } from "./refusal-notice.js";

export interface Sender {
  api: SlackApi;
  tasks: Tasks;
  actionApprovers: Record<string, string[]>;
  files(task: Task, blobs: Blobs, delivery: Delivery): Promise<File[]>;
  logger: Logger;
}

/** A hold that cannot be posted keeps progress waiting for no longer than this. */
const yieldAtMostMs = 60_000;
const yieldForMs = 300;

/** Brings Slack up to date with one task, as far as Slack allows just now. */
export async function send(sender: Sender, taskId: string, stopping: AbortSignal): Promise<void> {
  const { tasks } = sender;
  const found = await tasks.get(taskId);
  const unchanged = { op: "check", key: taskKey(taskId), version: found?.version ?? 0 } as const;
  const holdsPosted: IndexChange = { index: unpostedHolds, member: taskId, score: null };
  if (!found) {
    await tasks.store.commit({ records: [unchanged], indexes: [sendDue(taskId, null), holdsPosted] });
    return;
  }

  const { task } = found;
  const blobs = tasks.blobs(taskId);
  const attempt: SendAttempt = { ...sender, task, record: await SentRecord.load(tasks.store, taskId) };
  const files = (delivery: Delivery, id: number): Promise<File[]> =>
    sender.files(asItWasAt(task, id), blobs, delivery);
  const all = await cardsOf({
    task,
    blobs,
    policy: tasks.policy,
    t: catalogOf(task),
    actionApprovers: sender.actionApprovers,
    files,
  });
  const cards = task.paused?.why === "threadLost" ? all.filter(({ kind }) => kind === "direct") : all;

  const stop = await bringUpToDate(attempt, cards, stopping);
  if (stopping.aborted) return;
  // The core then pauses the task, which makes the sender due again. An ended task is left as it is.
  if (stop?.kind === "lost") await tasks.apply(taskId, { type: "threadLost", cause: stop.cause });
  const indexes = [sendDue(taskId, stop?.kind === "wait" ? stop.untilMs : null)];
  if (stop?.kind === "lost" || !owesHold(attempt, cards)) indexes.push(holdsPosted);
  // If either has changed meanwhile, the entry stays and the sender runs again.
  await tasks.store.commit({ records: [unchanged, attempt.record.as("check")], indexes });
}

async function bringUpToDate(
  attempt: SendAttempt,
  cards: Card[],
  stopping: AbortSignal,
): Promise<Stop | null> {
  const blocked = (await resolvePendingPost(attempt)) ?? (await postMissing(attempt, cards, stopping));
  if (blocked?.kind === "lost" || stopping.aborted) return blocked;
  if (await announceThread(attempt)) return wait(attempt, 0);
  const stale = await updateChanged(attempt, cards, stopping);
  if (stale?.kind === "lost") return stale;
  // While a post is unfinished, what looks like its duplicate may be the only copy.
  const duplicates = blocked ?? (await checkForDuplicates(attempt));
  const noticeDue =
    !blocked && [...withNotices(attempt, cards)].some((card) => isMissing(attempt, card))
      ? wait(attempt, 0)
      : null;
  const times = [stale, duplicates, noticeDue].flatMap((each) =>
    each?.kind === "wait" ? [each.untilMs] : [],
  );
  return times.length > 0 ? { kind: "wait", untilMs: Math.min(...times) } : null;
}

/** Cards are posted in order, so one that must wait holds back the later ones. */
async function postMissing(attempt: SendAttempt, cards: Card[], stopping: AbortSignal): Promise<Stop | null> {
  const { task, record } = attempt;
  for (const card of withNotices(attempt, cards)) {
    if (!isMissing(attempt, card)) continue;
    const justOpened = task.thread === null && record.value.root !== null;
    if (stopping.aborted || (justOpened && card.kind !== "direct")) return null;
    const progress = card.urgency === "progress" && card.key !== "status" && !owesHold(attempt, cards);
    const stop = await post(attempt, card, { progress });
    if (stop) return stop;
  }
  return null;
}

/** Tells the task which thread its first message opened. True if the task or the record changed. */
async function announceThread(attempt: SendAttempt): Promise<boolean> {
  const { task, tasks, record } = attempt;
  const { root } = record.value;
  if (task.thread !== null || root === null) return false;
  const also = async (): Promise<{ indexes: IndexChange[] }> => ({ indexes: [opening(attempt, null)] });
  const applied = await tasks.apply(task.id, { type: "threadOpened", thread: root }, { also });
  if (applied.ok || applied.refusal.reason !== "superseded") return true;
  // Another task took this message as its thread in the meantime, so this task must open a new one.
  await record.note((sent) => void Object.assign(sent, { root: null, cards: {} }));
  return true;
}

/** A card is rendered as it is now, so changes that came faster than Slack allows are merged. */
async function updateChanged(
  attempt: SendAttempt,
  cards: Card[],
  stopping: AbortSignal,
): Promise<Stop | null> {
  const urgent = cards.filter(({ urgency }) => urgency !== "progress");
  for (const card of [...urgent, ...cards.filter(({ urgency }) => urgency === "progress")]) {
    const shown = attempt.record.value.cards[card.key];
    if (card.kind !== "message" || !shown?.ts || shown.stamp === card.stamp) continue;
    if (stopping.aborted) return null;
    const held = card.urgency === "progress" ? await holdBackProgress(attempt, cards) : null;
    const stop = held ?? (await update(attempt, card, { ...shown, ts: shown.ts }));
    if (stop) return stop;
  }
  return null;
}

async function holdBackProgress(attempt: SendAttempt, cards: Card[]): Promise<Stop | null> {
  const { tasks, task, record } = attempt;
  const earlyByMs = record.value.progressAtMs + progressEveryMs - tasks.now();
  // A longer wait means that the clock has been set back.
  if (earlyByMs > 0 && earlyByMs <= 2 * progressEveryMs) return wait(attempt, earlyByMs);
  const waiting = await tasks.store.range(unpostedHolds, { min: tasks.now() - yieldAtMostMs, limit: 2 });
  const yields = waiting.some(({ member }) => member !== task.id || owesHold(attempt, cards));
  return yields ? wait(attempt, yieldForMs) : null;
}

function isMissing({ record }: SendAttempt, { key, kind, stamp }: Card): boolean {
  const shown = record.value.cards[key];
  // Other content may be accepted where the last was refused.
  return !shown || (kind === "message" && shown.ts === null && shown.stamp !== stamp);
}

function owesHold(attempt: SendAttempt, cards: Card[]): boolean {
  return cards.some((card) => card.urgency === "hold" && isMissing(attempt, card));
}

/** Lazy, so that a card which is refused on the way is followed at once by its notice. */
function* withNotices({ record, task }: SendAttempt, cards: Card[]): Generator<Card> {
  for (const card of cards) {
    yield card;
    const refused = record.value.cards[card.key]?.refused;
    if (refused && card.kind !== "direct") yield refusalNotice(card, refused, catalogOf(task));
  }
}
