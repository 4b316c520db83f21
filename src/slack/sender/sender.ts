import type { Logger } from "pino";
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
import { type Obstacle, type Pass, wait } from "./pass.js";
import { opening, resolveFlight, settleDoubts } from "./pending-posts.js";
import { sendDue, SentRecord, unpostedHolds } from "./record.js";
import { refusalNotice } from "./refusal-notice.js";

export interface Sender {
  api: SlackApi;
  tasks: Tasks;
  actionApprovers: Record<string, string[]>;
  files(task: Task, blobs: Blobs, delivery: Delivery): Promise<File[]>;
  logger: Logger;
}

const progressEveryMs = 1000;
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
  const pass: Pass = { ...sender, task, record: await SentRecord.load(tasks.store, taskId) };
  const files = (delivery: Delivery): Promise<File[]> => sender.files(task, blobs, delivery);
  const all = await cardsOf({
    task,
    blobs,
    policy: tasks.policy,
    t: catalogOf(task),
    actionApprovers: sender.actionApprovers,
    files,
  });
  const cards = task.paused?.why === "threadLost" ? all.filter(({ kind }) => kind === "direct") : all;

  const obstacle = await bringUpToDate(pass, cards, stopping);
  if (stopping.aborted) return;
  // The core then pauses the task, which makes the sender due again. An ended task is left as it is.
  if (obstacle?.kind === "lost") await tasks.apply(taskId, { type: "threadLost", cause: obstacle.cause });
  const indexes = [sendDue(taskId, obstacle?.kind === "wait" ? obstacle.untilMs : null)];
  if (obstacle?.kind === "lost" || !owesHold(pass, cards)) indexes.push(holdsPosted);
  // If either has changed meanwhile, the entry stays and the sender runs again.
  await tasks.store.commit({ records: [unchanged, pass.record.as("check")], indexes });
}

async function bringUpToDate(pass: Pass, cards: Card[], stopping: AbortSignal): Promise<Obstacle | null> {
  const blocked = (await resolveFlight(pass)) ?? (await postMissing(pass, cards, stopping));
  if (blocked?.kind === "lost" || stopping.aborted) return blocked;
  if (await announceThread(pass)) return wait(pass, 0);
  const stale = await updateChanged(pass, cards, stopping);
  if (stale?.kind === "lost") return stale;
  // While a post is owed, what looks like its twin may be the only copy.
  const doubted = blocked ?? (await settleDoubts(pass));
  const untold =
    !blocked && [...withNotices(pass, cards)].some((card) => isMissing(pass, card)) ? wait(pass, 0) : null;
  const times = [stale, doubted, untold].flatMap((each) => (each?.kind === "wait" ? [each.untilMs] : []));
  return times.length > 0 ? { kind: "wait", untilMs: Math.min(...times) } : null;
}

/** In order: one that must wait keeps the later ones waiting. */
async function postMissing(pass: Pass, cards: Card[], stopping: AbortSignal): Promise<Obstacle | null> {
  const { task, record } = pass;
  for (const card of withNotices(pass, cards)) {
    if (!isMissing(pass, card)) continue;
    const justOpened = task.thread === null && record.value.root !== null;
    if (stopping.aborted || (justOpened && card.kind !== "direct")) return null;
    const progress = card.urgency === "progress" && card.key !== "status" && !owesHold(pass, cards);
    const obstacle = await post(pass, card, { progress });
    if (obstacle) return obstacle;
  }
  return null;
}

/** True if the task has changed by it. */
async function announceThread(pass: Pass): Promise<boolean> {
  const { task, tasks, record } = pass;
  const { root } = record.value;
  if (task.thread !== null || root === null) return false;
  const also = async (): Promise<{ indexes: IndexChange[] }> => ({ indexes: [opening(pass, null)] });
  const applied = await tasks.apply(task.id, { type: "threadOpened", thread: root }, { also });
  if (applied.ok || applied.refusal.reason !== "superseded") return true;
  // Someone made a task of the message while this one was cut off, so it needs another.
  await record.note((sent) => void Object.assign(sent, { root: null, cards: {} }));
  return true;
}

/** A card is rendered as it is now, so changes that came faster than Slack allows are merged. */
async function updateChanged(pass: Pass, cards: Card[], stopping: AbortSignal): Promise<Obstacle | null> {
  const urgent = cards.filter(({ urgency }) => urgency !== "progress");
  for (const card of [...urgent, ...cards.filter(({ urgency }) => urgency === "progress")]) {
    const shown = pass.record.value.cards[card.key];
    if (card.kind !== "message" || !shown?.ts || shown.stamp === card.stamp) continue;
    if (stopping.aborted) return null;
    const held = card.urgency === "progress" ? await holdBackProgress(pass, cards) : null;
    const obstacle = held ?? (await update(pass, card, { ...shown, ts: shown.ts }));
    if (obstacle) return obstacle;
  }
  return null;
}

async function holdBackProgress(pass: Pass, cards: Card[]): Promise<Obstacle | null> {
  const { tasks, task, record } = pass;
  const earlyByMs = record.value.progressAtMs + progressEveryMs - tasks.now();
  if (earlyByMs > 0) return wait(pass, earlyByMs);
  const waiting = await tasks.store.range(unpostedHolds, { min: tasks.now() - yieldAtMostMs, limit: 2 });
  const yields = waiting.some(({ member }) => member !== task.id || owesHold(pass, cards));
  return yields ? wait(pass, yieldForMs) : null;
}

function isMissing({ record }: Pass, { key, kind, stamp }: Card): boolean {
  const shown = record.value.cards[key];
  // Other content may be accepted where the last was refused.
  return !shown || (kind === "message" && shown.ts === null && shown.stamp !== stamp);
}

function owesHold(pass: Pass, cards: Card[]): boolean {
  return cards.some((card) => card.urgency === "hold" && isMissing(pass, card));
}

/** Lazy, so that a card which is refused on the way is followed at once by its notice. */
function* withNotices({ record }: Pass, cards: Card[]): Generator<Card> {
  for (const card of cards) {
    yield card;
    const refused = record.value.cards[card.key]?.refused;
    if (refused && card.kind !== "direct") yield refusalNotice(card, refused);
  }
}
