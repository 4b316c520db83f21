import type { CallOptions, Outcome, SlackApi } from "../api.js";
import type { Card, File } from "../cards/card.js";
import { type SendAttempt, type Stop, wait } from "./attempt.js";
import { failed, postFailed, recordCard } from "./failures.js";
import { bounded, maxTries } from "./give-up.js";
import { beginPost, confirmPost } from "./pending-posts.js";
import { addressOf, type PendingPost, type Place } from "./record.js";

const timeoutMs = 120_000;
/** What Slack's own client puts in one message. Its API fails with `internal_error` from 15 on. */
const filesAtOnce = 10;

export async function upload(
  attempt: SendAttempt,
  card: Card,
  files: File[],
  place: Place,
  options: CallOptions,
): Promise<Stop | null> {
  for (let from = 0; ; from += filesAtOnce) {
    // Only the last share is recorded under the card's own key, which marks the card as shown.
    const isLast = from + filesAtOnce >= files.length;
    const key = isLast ? card.key : `${card.key}/from${from}`;
    if (!isLast && attempt.record.value.cards[key]) continue;
    const stop = await share(attempt, card, key, files.slice(from, from + filesAtOnce), place, options);
    // A refusal of any share is recorded for the whole card.
    if (stop || isLast || attempt.record.value.cards[card.key]) return stop;
  }
}

async function share(
  attempt: SendAttempt,
  card: Card,
  key: string,
  files: File[],
  place: Place,
  options: CallOptions,
): Promise<Stop | null> {
  const { stamp } = card;
  const staged = await stageAll(attempt, key, files, options);
  if (!staged.ok) return failed(attempt, card, staged, null);
  const fileIds = staged.value;
  const [first, ...rest] = fileIds.map((id, i) => ({ id, title: files[i]?.name ?? id }));
  if (!first) return recordCard(attempt, card, {});

  const pending: PendingPost = { key, stamp, hash: first.id, place, fileIds, sinceMs: attempt.tasks.now() };
  if (!(await beginPost(attempt, pending))) return wait(attempt, 0);
  const shared = await attempt.api.call(
    "files.completeUploadExternal",
    { ...addressOf(place), channel_id: place.channel, files: [first, ...rest] },
    options,
  );
  if (!shared.ok) return postFailed(attempt, card, pending, shared);
  await confirmPost(attempt, pending, null);
  return null;
}

/** Each id is recorded, so that a rate limit between two files does not send the first again. */
async function stageAll(
  attempt: SendAttempt,
  key: string,
  files: File[],
  options: CallOptions,
): Promise<Outcome<string[]>> {
  const { staged } = attempt.record.value;
  const fileIds = staged?.key === key ? [...staged.fileIds] : [];
  for (const file of files.slice(fileIds.length)) {
    const id = await stageFile(attempt.api, file, options);
    if (!id.ok) return bounded(attempt, `${key}/file${fileIds.length}`, id, maxTries.files);
    fileIds.push(id.value);
    await attempt.record.note((sent) => void (sent.staged = { key, fileIds: [...fileIds] }));
  }
  return { ok: true, value: fileIds };
}

/** Hands a file to Slack and gives its id. Nobody sees it until it is shared, so a repeat does no harm. */
async function stageFile(api: SlackApi, file: File, options: CallOptions): Promise<Outcome<string>> {
  // Slack refuses a file of no bytes.
  const bytes = file.bytes.length > 0 ? file.bytes : Buffer.from("\n");
  const ticket = await api.call(
    "files.getUploadURLExternal",
    { filename: file.name, length: bytes.length },
    options,
  );
  if (!ticket.ok) return ticket;
  const { file_id: id, upload_url: address = "" } = ticket.value;
  const url = URL.parse(address);
  const authorization = url && api.authorizationFor(url);
  if (!id || !url || !authorization) return { ok: false, kind: "refused", error: "unknown_upload_host" };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization, "content-type": "application/octet-stream" },
      body: new Uint8Array(bytes),
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel();
    if (response.ok) return { ok: true, value: id };
    const passing = response.status === 429 || response.status >= 500;
    return passing
      ? { ok: false, kind: "unknown", cause: `HTTP ${response.status}` }
      : { ok: false, kind: "refused", error: `http_${response.status}` };
  } catch {
    return { ok: false, kind: "unknown", cause: "the upload was cut off" };
  }
}
