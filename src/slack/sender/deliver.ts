import { createHash } from "node:crypto";
import { StoreUnavailable } from "../../store/store.js";
import type { CallOptions, Failure, Outcome } from "../api.js";
import type { Card, Content, File, Message } from "../cards/card.js";
import { callOff, land, takeOff } from "./pending-posts.js";
import { markOf } from "./look-up.js";
import { type Obstacle, obstacleOf, type Pass, threadDeleted, wait } from "./pass.js";
import type { Flight, Place, Shown } from "./record.js";
import { stageFile } from "./upload.js";

const maxRenderFailures = 6;

/** Shows a card for the first time. */
export async function post(pass: Pass, card: Card, options: CallOptions): Promise<Obstacle | null> {
  const { task } = pass;
  const content = await rendered(pass, card);
  const inThread = { channel: task.channel.id, thread: task.thread };
  switch (content?.kind) {
    case undefined:
      return record(pass, card, { refused: "rendering_failed" });
    case "message":
      return postMessage(pass, card, content, inThread, options);
    case "direct":
      return postMessage(pass, card, content, { channel: content.person, thread: null }, options);
    case "upload":
      return upload(pass, card, content.files, inThread, options);
    case "reaction": {
      const args = { channel: task.channel.id, timestamp: content.message, name: content.emoji };
      const added = await pass.api.call("reactions.add", args, options);
      // Adding one twice is harmless, and one that is refused is not worth a word.
      return added.ok || added.kind === "refused" ? record(pass, card, {}) : obstacleOf(pass, added);
    }
  }
}

export async function update(
  pass: Pass,
  card: Card,
  shown: Shown & { ts: string },
): Promise<Obstacle | null> {
  const { api, task, tasks } = pass;
  const { ts } = shown;
  const content = await rendered(pass, card);
  if (content?.kind !== "message") return record(pass, card, { ts, refused: "rendering_failed" });
  const hash = hashOf(content);
  if (hash === shown.hash) return record(pass, card, { ts, hash });

  const progress = card.urgency === "progress";
  const { text, blocks } = content;
  const args = { channel: task.channel.id, ts, text, blocks, parse: "none" } as const;
  const updated = await api.call("chat.update", args, { progress });
  if (updated.ok) {
    await pass.record.note((sent) => {
      // The card may have been deleted since, and be waiting to be posted again.
      if (sent.cards[card.key]?.ts === ts)
        sent.cards[card.key] = { ts, stamp: card.stamp, hash, refused: null };
      if (progress) sent.progressAtMs = tasks.now();
      sent.failures = 0;
    });
    return null;
  }
  if (updated.kind === "refused" && updated.error === "message_not_found") {
    await pass.record.note((sent) => delete sent.cards[card.key]);
    return wait(pass, 0);
  }
  // It may show either version now, so whatever the task comes to, it is sent.
  if (updated.kind === "unknown") await record(pass, card, { ts, stamp: "" });
  return failed(pass, card, updated, ts);
}

async function postMessage(
  pass: Pass,
  card: Card,
  message: Message,
  place: Place,
  options: CallOptions,
): Promise<Obstacle | null> {
  const { api, task, tasks } = pass;
  const { key, stamp } = card;
  const flight: Flight = { key, stamp, hash: hashOf(message), place, fileIds: [], sinceMs: tasks.now() };
  if (!(await takeOff(pass, flight))) return wait(pass, 0);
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
  if (!posted.ok) return grounded(pass, card, flight, posted);
  const { ts = null, message: echo } = posted.value;
  if (place.thread !== null && ts !== null && !echo?.thread_ts && (await isGone(pass, place.thread))) {
    // Slack puts a reply to a deleted message at the top level, where it makes no sense.
    await api.call("chat.delete", { channel: place.channel, ts });
    await callOff(pass, flight);
    return { kind: "lost", cause: threadDeleted };
  }
  await land(pass, flight, ts);
  return null;
}

async function isGone({ api, task }: Pass, thread: string): Promise<boolean> {
  const read = await api.call("conversations.replies", { channel: task.channel.id, ts: thread, limit: 1 });
  return !read.ok && read.kind === "refused" && read.error === "thread_not_found";
}

async function upload(
  pass: Pass,
  card: Card,
  files: File[],
  place: Place,
  options: CallOptions,
): Promise<Obstacle | null> {
  const { key, stamp } = card;
  const staged = await stageAll(pass, key, files, options);
  if (!staged.ok) return failed(pass, card, staged, null);
  const fileIds = staged.value;
  const [first, ...rest] = fileIds.map((id, i) => ({ id, title: files[i]?.name ?? id }));
  if (!first) return record(pass, card, {});

  const flight: Flight = { key, stamp, hash: first.id, place, fileIds, sinceMs: pass.tasks.now() };
  if (!(await takeOff(pass, flight))) return wait(pass, 0);
  const shared = await pass.api.call(
    "files.completeUploadExternal",
    { ...addressOf(place), channel_id: place.channel, files: [first, ...rest] },
    options,
  );
  if (!shared.ok) return grounded(pass, card, flight, shared);
  await land(pass, flight, null);
  return null;
}

/** Each id is recorded, so that a rate limit between two files does not send the first again. */
async function stageAll(
  pass: Pass,
  key: string,
  files: File[],
  options: CallOptions,
): Promise<Outcome<string[]>> {
  const { staged } = pass.record.value;
  const fileIds = staged?.key === key ? [...staged.fileIds] : [];
  for (const file of files.slice(fileIds.length)) {
    const id = await stageFile(pass.api, file, options);
    if (!id.ok) return id;
    fileIds.push(id.value);
    await pass.record.note((sent) => void (sent.staged = { key, fileIds: [...fileIds] }));
  }
  return { ok: true, value: fileIds };
}

async function grounded(pass: Pass, card: Card, flight: Flight, failure: Failure): Promise<Obstacle | null> {
  if (failure.kind !== "unknown") await callOff(pass, flight);
  // Staged files do not keep for as long as a thread may stay lost.
  if (failure.kind === "refused") await pass.record.note((sent) => void (sent.staged = null));
  return failed(pass, card, failure, null);
}

async function failed(pass: Pass, card: Card, failure: Failure, ts: string | null): Promise<Obstacle | null> {
  const obstacle = await obstacleOf(pass, failure);
  // A direct message that cannot be sent says nothing about the thread.
  const ownFault = obstacle === null || (obstacle.kind === "lost" && card.kind === "direct");
  if (failure.kind !== "refused" || !ownFault) return obstacle;
  pass.logger.warn({ taskId: pass.task.id, card: card.key, error: failure.error }, "Slack refused a card");
  return record(pass, card, { ts, refused: failure.error });
}

async function record(pass: Pass, { key, stamp }: Card, shown: Partial<Shown>): Promise<null> {
  await pass.record.note((sent) => {
    sent.cards[key] = { ts: null, stamp, hash: "", refused: null, ...shown };
  });
  return null;
}

/** Null once a card has failed too often to be let hold up the rest. */
async function rendered(pass: Pass, card: Card): Promise<Content | null> {
  try {
    return await card.render();
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    await pass.record.note((sent) => void (sent.failures += 1));
    if (pass.record.value.failures < maxRenderFailures) throw error;
    await pass.record.note((sent) => void (sent.failures = 0));
    pass.logger.error({ taskId: pass.task.id, card: card.key, err: error }, "A card could not be rendered");
    return null;
  }
}

function addressOf({ thread }: Place): { thread_ts: string } | Record<string, never> {
  return thread === null ? {} : { thread_ts: thread };
}

function hashOf({ text, blocks }: Message): string {
  return createHash("sha256")
    .update(JSON.stringify([text, blocks]))
    .digest("base64url")
    .slice(0, 12);
}
