import type { IndexChange } from "../../store/store.js";
import { bounded } from "./give-up.js";
import { copiesOf } from "./look-up.js";
import { type Stop, stopFor, type SendAttempt, wait } from "./attempt.js";
import { type PendingPost, openingIn, type Sent } from "./record.js";

/** Time for Slack to show a post whose reply was lost. */
const settleMs = 1000;
/** When a repeated post is checked for a duplicate. The second is past any call's timeout. */
const duplicateCheckAfterMs = [3000, 45_000];

function opensThread({ task }: SendAttempt, { place }: PendingPost): boolean {
  return place.thread === null && place.channel === task.channel.id && task.thread === null;
}

export function opening({ task }: Pick<SendAttempt, "task">, atMs: number | null): IndexChange {
  return { index: openingIn(task.channel.id), member: task.id, score: atMs };
}

/** Records a post before it is sent. False if another sender has got in first, in which case nothing may be sent. */
export async function beginPost(attempt: SendAttempt, pending: PendingPost): Promise<boolean> {
  if (attempt.record.value.pending) return false;
  const indexes = opensThread(attempt, pending) ? [opening(attempt, pending.sinceMs)] : [];
  return attempt.record.claim((sent) => void (sent.pending = pending), indexes);
}

export function confirmPost(attempt: SendAttempt, pending: PendingPost, ts: string | null): Promise<void> {
  const { key, stamp, hash } = pending;
  return attempt.record.note((sent) => {
    clear(sent, pending);
    sent.failures = 0;
    sent.tries = {};
    sent.staged = null;
    // A sender that stalled past its lease can find that another sender has posted the same card.
    if (sent.cards[key]?.ts && sent.cards[key].ts !== ts)
      return void sent.duplicateChecks.push({ pending, atMs: 0 });
    const updatable = pending.fileIds.length === 0 && pending.place.channel === attempt.task.channel.id;
    sent.cards[key] = { ts: updatable ? ts : null, stamp, hash, refused: null };
    if (opensThread(attempt, pending)) sent.root ??= ts;
  });
}

/** For a post that is known not to have reached Slack. */
export function abandonPost(attempt: SendAttempt, pending: PendingPost): Promise<void> {
  return attempt.record.note((sent) => clear(sent, pending), [opening(attempt, null)]);
}

function clear(sent: Sent, { key, sinceMs }: PendingPost): void {
  if (sent.pending?.key === key && sent.pending.sinceMs === sinceMs) sent.pending = null;
}

/** Finds out what became of a post whose outcome is unknown, which must be known before any other. */
export async function resolvePendingPost(attempt: SendAttempt): Promise<Stop | null> {
  const { api, task, record, tasks } = attempt;
  const { pending } = record.value;
  if (!pending) return null;
  const earlyByMs = pending.sinceMs + settleMs - tasks.now();
  // A longer wait means that the clock has been set back.
  if (earlyByMs > 0 && earlyByMs <= 2 * settleMs) return wait(attempt, earlyByMs);

  const copies = await copiesOf(api, task.id, pending);
  const stop = copies.ok ? null : await stopFor(attempt, await bounded(attempt, "look-up", copies));
  if (stop?.kind === "wait") return stop;
  const [first, ...duplicates] = copies.ok ? copies.value.timestamps : [];
  if (first === undefined || duplicates.length > 0) {
    const duplicateChecks = duplicateCheckAfterMs.map((ms) => ({ pending, atMs: tasks.now() + ms }));
    await record.note((sent) => void sent.duplicateChecks.push(...duplicateChecks));
  }
  if (first !== undefined) await confirmPost(attempt, pending, first);
  else {
    await record.note((sent) => {
      clear(sent, pending);
      // Slack shares a file id only once, and the lost call may have used these.
      sent.staged = null;
    });
  }
  return null;
}

/** Deletes what was posted twice. */
export async function checkForDuplicates(attempt: SendAttempt): Promise<Stop | null> {
  const { record, tasks, task } = attempt;
  // Checks in a lost thread wait until the thread can be reached again.
  const checks = (): Sent["duplicateChecks"] =>
    record.value.duplicateChecks.filter(
      ({ pending }) => task.paused?.why !== "threadLost" || pending.place.channel !== task.channel.id,
    );
  for (const check of checks().filter(({ atMs }) => atMs <= tasks.now())) {
    const stop = await deleteDuplicates(attempt, check.pending);
    if (stop?.kind === "wait") return stop;
    await record.note((sent) => {
      sent.duplicateChecks = sent.duplicateChecks.filter(
        ({ pending, atMs }) => atMs !== check.atMs || pending.key !== check.pending.key,
      );
    });
  }
  const nextMs = Math.min(...checks().map(({ atMs }) => atMs));
  return Number.isFinite(nextMs) ? { kind: "wait", untilMs: nextMs } : null;
}

async function deleteDuplicates(attempt: SendAttempt, pending: PendingPost): Promise<Stop | null> {
  const { api, task, record } = attempt;
  const copies = await copiesOf(api, task.id, pending, { progress: true });
  if (!copies.ok) return stopFor(attempt, await bounded(attempt, "duplicates", copies));
  const { channel, timestamps } = copies.value;
  const shown = record.value.cards[pending.key];
  // A repeated upload has new files, so every message with the old ones is a duplicate.
  const replaced = pending.fileIds.length > 0 && shown?.refused === null && shown.hash !== pending.hash;
  const kept = replaced ? null : (shown?.ts ?? timestamps[0]);
  for (const ts of timestamps.filter((each) => each !== kept && each !== task.thread)) {
    const deleted = await api.call("chat.delete", { channel, ts });
    const stop = deleted.ok ? null : await stopFor(attempt, await bounded(attempt, "duplicates", deleted));
    if (stop) return stop;
  }
  return null;
}
