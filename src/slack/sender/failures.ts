import { sentence } from "../../text/sentence.js";
import type { Failure } from "../api.js";
import type { Card } from "../cards/card.js";
import { type SendAttempt, type Stop, stopFor } from "./attempt.js";
import { bounded, maxTries } from "./give-up.js";
import { abandonPost } from "./pending-posts.js";
import type { PendingPost, Shown } from "./record.js";

export async function postFailed(
  attempt: SendAttempt,
  card: Card,
  pending: PendingPost,
  failure: Failure,
): Promise<Stop | null> {
  if (failure.kind !== "unknown") await abandonPost(attempt, pending);
  // Slack discards files that are never shared, so a much later attempt must upload them again.
  if (failure.kind === "refused") await attempt.record.note((sent) => void (sent.staged = null));
  const limit = card.kind === "upload" ? maxTries.files : maxTries.message;
  return failed(attempt, card, await bounded(attempt, pending.key, failure, limit), null);
}

export async function failed(
  attempt: SendAttempt,
  card: Card,
  failure: Failure,
  ts: string | null,
): Promise<Stop | null> {
  const stop = await stopFor(attempt, failure);
  // A direct message that cannot be sent says nothing about the thread.
  const ownFault = stop === null || (stop.kind === "lost" && card.kind === "direct");
  if (failure.kind !== "refused" || !ownFault) return stop;
  if (card.standsInFor !== undefined) {
    // Not even a plain notice gets through, so the fault was not the card's. Resuming the task tries both again.
    const refusedKey = card.standsInFor;
    await attempt.record.note((sent) => {
      const shown = sent.cards[refusedKey];
      if (shown?.ts) sent.cards[refusedKey] = { ...shown, stamp: "", refused: null };
      else delete sent.cards[refusedKey];
    });
    return { kind: "lost", cause: sentence("sender.keepsFailing", { error: failure.error }) };
  }
  attempt.logger.warn(
    { taskId: attempt.task.id, card: card.key, error: failure.error },
    "Slack refused a card",
  );
  return recordCard(attempt, card, { ts, refused: failure.error });
}

export async function recordCard(
  attempt: SendAttempt,
  { key, stamp }: Card,
  shown: Partial<Shown>,
): Promise<null> {
  await attempt.record.note((sent) => {
    sent.cards[key] = { ts: null, stamp, hash: "", refused: null, ...shown };
  });
  return null;
}
