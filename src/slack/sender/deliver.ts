import { createHash } from "node:crypto";
import { StoreUnavailable } from "../../store/store.js";
import { sentence } from "../../text/sentence.js";
import type { CallOptions } from "../api.js";
import type { Card, Content, Message } from "../cards/card.js";
import { type SendAttempt, type Stop, stopFor, wait } from "./attempt.js";
import { failed, postFailed, recordCard } from "./failures.js";
import { bounded } from "./give-up.js";
import { markOf } from "./look-up.js";
import { abandonPost, beginPost, confirmPost } from "./pending-posts.js";
import { addressOf, type PendingPost, type Place, type Shown } from "./record.js";
import { upload } from "./upload.js";

const maxRenderFailures = 6;

/** Shows a card for the first time. */
export async function post(attempt: SendAttempt, card: Card, options: CallOptions): Promise<Stop | null> {
  const { task } = attempt;
  const content = await rendered(attempt, card);
  const inThread = { channel: task.channel.id, thread: task.thread };
  switch (content?.kind) {
    case undefined:
      return recordCard(attempt, card, { refused: "rendering_failed" });
    case "message":
      return postMessage(attempt, card, content, inThread, options);
    case "direct":
      return postMessage(attempt, card, content, { channel: content.person, thread: null }, options);
    case "upload":
      return upload(attempt, card, content.files, inThread, options);
    case "reaction": {
      const args = { channel: task.channel.id, timestamp: content.message, name: content.emoji };
      const added = await attempt.api.call("reactions.add", args, options);
      const failure = added.ok ? null : await bounded(attempt, card.key, added);
      // Adding a reaction twice is harmless, and nobody needs to be told that one was refused.
      return !failure || failure.kind === "refused"
        ? recordCard(attempt, card, {})
        : stopFor(attempt, failure);
    }
  }
}

export async function update(
  attempt: SendAttempt,
  card: Card,
  shown: Shown & { ts: string },
): Promise<Stop | null> {
  const { api, task, tasks } = attempt;
  const { ts } = shown;
  const content = await rendered(attempt, card);
  if (content?.kind !== "message") return recordCard(attempt, card, { ts, refused: "rendering_failed" });
  const hash = hashOf(content);
  if (hash === shown.hash) return recordCard(attempt, card, { ts, hash });

  const progress = card.urgency === "progress";
  const { text, blocks } = content;
  const args = { channel: task.channel.id, ts, text, blocks, parse: "none" } as const;
  const updated = await api.call("chat.update", args, { progress });
  if (updated.ok) {
    await attempt.record.note((sent) => {
      // The card may have been deleted since, and be waiting to be posted again.
      if (sent.cards[card.key]?.ts === ts)
        sent.cards[card.key] = { ts, stamp: card.stamp, hash, refused: null };
      if (progress) sent.progressAtMs = tasks.now();
      sent.failures = 0;
      delete sent.tries[card.key];
    });
    return null;
  }
  if (updated.kind === "refused" && updated.error === "message_not_found") {
    await attempt.record.note((sent) => delete sent.cards[card.key]);
    return wait(attempt, 0);
  }
  // Slack may now show the old or the new version. An empty stamp matches neither, which forces an update.
  if (updated.kind === "unknown") await recordCard(attempt, card, { ts, stamp: "" });
  return failed(attempt, card, await bounded(attempt, card.key, updated), ts);
}

async function postMessage(
  attempt: SendAttempt,
  card: Card,
  message: Message,
  place: Place,
  options: CallOptions,
): Promise<Stop | null> {
  const { api, task, tasks } = attempt;
  const { key, stamp } = card;
  const pending: PendingPost = {
    key,
    stamp,
    hash: hashOf(message),
    place,
    fileIds: [],
    sinceMs: tasks.now(),
  };
  if (!(await beginPost(attempt, pending))) return wait(attempt, 0);
  const posted = await api.call(
    "chat.postMessage",
    {
      ...addressOf(place),
      channel: place.channel,
      text: message.text,
      blocks: message.blocks,
      metadata: markOf(task.id, card),
      parse: "none",
      unfurl_links: false,
      unfurl_media: false,
    },
    options,
  );
  if (!posted.ok) return postFailed(attempt, card, pending, posted);
  const { ts = null, message: echo } = posted.value;
  if (place.thread !== null && ts !== null && !echo?.thread_ts && (await isGone(attempt, place.thread))) {
    // Slack puts a reply to a deleted message at the top level, where it makes no sense.
    await api.call("chat.delete", { channel: place.channel, ts });
    await abandonPost(attempt, pending);
    return { kind: "lost", cause: sentence("sender.threadDeleted") };
  }
  await confirmPost(attempt, pending, ts);
  return null;
}

async function isGone({ api, task }: SendAttempt, thread: string): Promise<boolean> {
  const read = await api.call("conversations.replies", { channel: task.channel.id, ts: thread, limit: 1 });
  return !read.ok && read.kind === "refused" && read.error === "thread_not_found";
}

/** Null once rendering has failed too often, so that one broken card does not block the cards after it. */
async function rendered(attempt: SendAttempt, card: Card): Promise<Content | null> {
  try {
    return await card.render();
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    await attempt.record.note((sent) => void (sent.failures += 1));
    if (attempt.record.value.failures < maxRenderFailures) throw error;
    await attempt.record.note((sent) => void (sent.failures = 0));
    attempt.logger.error(
      { taskId: attempt.task.id, card: card.key, err: error },
      "A card could not be rendered",
    );
    return null;
  }
}

function hashOf({ text, blocks }: Message): string {
  return createHash("sha256")
    .update(JSON.stringify([text, blocks]))
    .digest("base64url")
    .slice(0, 12);
}
