import type { IndexChange } from "../../store/store.js";
import { copiesOf } from "./look-up.js";
import { type Obstacle, obstacleOf, type Pass, wait } from "./pass.js";
import { type Flight, openingIn, type Sent } from "./record.js";

/** Time for Slack to show a post whose reply was lost. */
const settleMs = 1000;
/** When a repeated post is checked for a twin. The second is past any call's timeout. */
const doubtAfterMs = [3000, 45_000];

function opensThread({ task }: Pass, { place }: Flight): boolean {
  return place.thread === null && place.channel === task.channel.id && task.thread === null;
}

export function opening({ task }: Pick<Pass, "task">, atMs: number | null): IndexChange {
  return { index: openingIn(task.channel.id), member: task.id, score: atMs };
}

/** False if another sender has got in first, in which case nothing may be sent. */
export async function takeOff(pass: Pass, flight: Flight): Promise<boolean> {
  if (pass.record.value.flight) return false;
  const indexes = opensThread(pass, flight) ? [opening(pass, flight.sinceMs)] : [];
  return pass.record.claim((sent) => void (sent.flight = flight), indexes);
}

export function land(pass: Pass, flight: Flight, ts: string | null): Promise<void> {
  const { key, stamp, hash } = flight;
  return pass.record.note((sent) => {
    clear(sent, flight);
    sent.failures = 0;
    sent.staged = null;
    // A sender that outlived its turn comes back to find that another has posted the card too.
    if (sent.cards[key]?.ts && sent.cards[key].ts !== ts) return void sent.doubts.push({ flight, atMs: 0 });
    const updatable = flight.fileIds.length === 0 && flight.place.channel === pass.task.channel.id;
    sent.cards[key] = { ts: updatable ? ts : null, stamp, hash, refused: null };
    if (opensThread(pass, flight)) sent.root ??= ts;
  });
}

/** For a flight that is known not to have happened. */
export function callOff(pass: Pass, flight: Flight): Promise<void> {
  return pass.record.note((sent) => clear(sent, flight), [opening(pass, null)]);
}

function clear(sent: Sent, { key, sinceMs }: Flight): void {
  if (sent.flight?.key === key && sent.flight.sinceMs === sinceMs) sent.flight = null;
}

/** Finds out what became of a post whose outcome is unknown, which must be known before any other. */
export async function resolveFlight(pass: Pass): Promise<Obstacle | null> {
  const { api, task, record, tasks } = pass;
  const { flight } = record.value;
  if (!flight) return null;
  const earlyByMs = flight.sinceMs + settleMs - tasks.now();
  if (earlyByMs > 0) return wait(pass, earlyByMs);

  const copies = await copiesOf(api, task.id, flight);
  const obstacle = copies.ok ? null : await obstacleOf(pass, copies);
  if (obstacle?.kind === "wait") return obstacle;
  const [first, ...twins] = copies.ok ? copies.value.timestamps : [];
  if (first === undefined || twins.length > 0) {
    const doubts = doubtAfterMs.map((ms) => ({ flight, atMs: tasks.now() + ms }));
    await record.note((sent) => void sent.doubts.push(...doubts));
  }
  if (first !== undefined) await land(pass, flight, first);
  else {
    await record.note((sent) => {
      clear(sent, flight);
      // Slack shares a file once, so these ids may be spent.
      sent.staged = null;
    });
  }
  return null;
}

/** Deletes what was posted twice. */
export async function settleDoubts(pass: Pass): Promise<Obstacle | null> {
  const { record, tasks, task } = pass;
  // Doubts about a lost thread keep until it is back.
  const pending = (): Sent["doubts"] =>
    record.value.doubts.filter(
      ({ flight }) => task.paused?.why !== "threadLost" || flight.place.channel !== task.channel.id,
    );
  for (const doubt of pending().filter(({ atMs }) => atMs <= tasks.now())) {
    const obstacle = await deleteTwins(pass, doubt.flight);
    if (obstacle?.kind === "wait") return obstacle;
    await record.note((sent) => {
      sent.doubts = sent.doubts.filter(
        ({ flight, atMs }) => atMs !== doubt.atMs || flight.key !== doubt.flight.key,
      );
    });
  }
  const nextMs = Math.min(...pending().map(({ atMs }) => atMs));
  return Number.isFinite(nextMs) ? { kind: "wait", untilMs: nextMs } : null;
}

async function deleteTwins(pass: Pass, flight: Flight): Promise<Obstacle | null> {
  const { api, task, record } = pass;
  const copies = await copiesOf(api, task.id, flight, { progress: true });
  if (!copies.ok) return obstacleOf(pass, copies);
  const { channel, timestamps } = copies.value;
  const shown = record.value.cards[flight.key];
  // A repeated upload has new files, so every message with the old ones is a twin.
  const replaced = flight.fileIds.length > 0 && shown?.refused === null && shown.hash !== flight.hash;
  const kept = replaced ? null : (shown?.ts ?? timestamps[0]);
  for (const ts of timestamps.filter((each) => each !== kept && each !== task.thread)) {
    const deleted = await api.call("chat.delete", { channel, ts });
    const obstacle = deleted.ok ? null : await obstacleOf(pass, deleted);
    if (obstacle) return obstacle;
  }
  return null;
}
