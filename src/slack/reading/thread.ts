import type { Fault } from "../../core/kernel/fault.js";
import type { Material } from "../../core/thread/material.js";
import { limits } from "../../documents/limits.js";
import type { Blobs } from "../../store/blobs.js";
import { sentence, type Text } from "../../text/sentence.js";
import { addressesIn } from "../../web/addresses.js";
import type { Failure, Outcome, SlackApi } from "../api.js";
import { Channels } from "../channels.js";
import { failureText } from "../failure-text.js";
import { People, type Profile } from "../people.js";
import { isDeleted, readFiles } from "./files.js";
import { filesOf, SlackMessage } from "./message.js";
import { namesIn } from "./names.js";
import { patiently } from "./patience.js";
import { transcript } from "./transcript.js";

export interface ThreadAddress {
  channel: string;
  /** The root's timestamp. Null until a slash command's thread has been opened. */
  thread: string | null;
  /** The timestamp of the message that started the task, which the transcript points out. */
  request?: string | null;
  /** What the last read found. Its files are not downloaded again. */
  earlier?: Material | null;
}

type Refusal = { ok: false; fault: Fault };
export type Reading = { ok: true; material: Material } | Refusal;

const pageSize = 500;
/** Enough for a full thread with Tiller's cards in it, even at the 15 a page that some apps get. */
const maxPages = 200;
const authorsAtOnce = 8;

/**
 * What people put in a thread, staged in `blobs`. An abort ends it with a passing fault. Passing the
 * process's `people` saves looking the same authors up on every read.
 */
export async function readThread(
  api: SlackApi,
  { channel, thread, request = null, earlier = null }: ThreadAddress,
  blobs: Blobs,
  signal: AbortSignal,
  people = new People(api),
): Promise<Reading> {
  if (thread === null) {
    const material = {
      thread: blobs.addBytes(Buffer.alloc(0)),
      attachments: [],
      unreadable: [],
      fetched: {},
      links: [],
    };
    return { ok: true, material };
  }
  try {
    return await read(api, { channel, thread, request, earlier }, blobs, signal, people);
  } catch (error) {
    if (!signal.aborted) throw error;
    return {
      ok: false,
      fault: { kind: "passing", cause: sentence("reading.stopped"), retryAfterMs: null },
    };
  }
}

async function read(
  api: SlackApi,
  { earlier, ...address }: Required<ThreadAddress> & { thread: string },
  blobs: Blobs,
  signal: AbortSignal,
  people: People,
): Promise<Reading> {
  const listing = await listMessages(api, address.channel, address.thread, signal);
  if (!listing.ok) return listing;
  const { messages } = listing;
  const listed = [...new Map(messages.flatMap(filesOf).map((file) => [file.id, file])).values()];
  const fileCount = listed.filter((file) => !isDeleted(file)).length;
  if (fileCount > limits.files) {
    return lasting(sentence("reading.tooManyFiles", { files: fileCount, limit: limits.files }));
  }

  const authors = await authorsOf(messages, people, signal);
  const names = await namesIn(messages, people, new Channels(api));
  const { names: fileNames, ...files } = await readFiles(api, listed, blobs, signal, earlier);
  const context = { ...address, identity: api.identity, authors, names, fileNames };
  const text = Buffer.from(transcript(messages, context));
  return {
    ok: true,
    material: { thread: blobs.addBytes(text), ...files, links: linksOf(messages, authors) },
  };
}

/** Only members' own words count: not an app's or a guest's, and not a link's preview, which its page wrote. */
function linksOf(messages: SlackMessage[], authors: Map<string, Outcome<Profile>>): string[] {
  const own = messages.filter(({ user, bot_id }) => {
    const author = authors.get(user);
    return !bot_id && author?.ok && author.value.standing === "member";
  });
  return [...new Set(own.flatMap(({ text }) => addressesIn(text)))];
}

/** Everyone's messages but Tiller's, oldest first. */
async function listMessages(
  api: SlackApi,
  channel: string,
  thread: string,
  signal: AbortSignal,
): Promise<{ ok: true; messages: SlackMessage[] } | Refusal> {
  const { botUser, botId } = api.identity;
  // Slack repeats the root on every page.
  const byTs = new Map<string, SlackMessage>();
  let cursor: string | undefined;
  for (let page = 0; page < maxPages; page++) {
    const args = { channel, ts: thread, limit: pageSize, cursor };
    const reply = await patiently(() => api.call("conversations.replies", args), signal);
    if (!reply.ok) return refusalFor(reply);
    for (const raw of reply.value.messages ?? []) {
      const message = SlackMessage.parse(raw);
      if (message.user !== botUser && message.bot_id !== botId) byTs.set(message.ts, message);
    }
    if (byTs.size > limits.messages) break;
    cursor = reply.value.response_metadata?.next_cursor;
    if (!cursor)
      return { ok: true, messages: [...byTs.values()].sort((a, b) => Number(a.ts) - Number(b.ts)) };
  }
  return lasting(sentence("reading.tooManyMessages", { limit: limits.messages }));
}

/** One lookup for each person, at low priority: a crowded thread must not hold up someone's click. */
export async function authorsOf(
  messages: SlackMessage[],
  people: People,
  signal: AbortSignal,
): Promise<Map<string, Outcome<Profile>>> {
  const waiting = [...new Set(messages.filter((each) => each.user && !each.bot_id).map((each) => each.user))];
  const authors = new Map<string, Outcome<Profile>>();
  while (waiting.length > 0) {
    const batch = waiting.splice(0, authorsAtOnce).map(async (id) => {
      const author = await patiently(() => people.profile(id, { progress: true }), signal);
      authors.set(id, author);
      return author.ok || author.kind === "refused";
    });
    // If Slack stays out of reach, the rest are marked as not identified without being waited for.
    if (!(await Promise.all(batch)).includes(true)) break;
  }
  return authors;
}

const remedies = new Map<string, "reading.notInvited" | "reading.threadGone" | "reading.missingScope">([
  ["not_in_channel", "reading.notInvited"],
  ["channel_not_found", "reading.notInvited"],
  ["thread_not_found", "reading.threadGone"],
  ["missing_scope", "reading.missingScope"],
]);

function refusalFor(failure: Failure): Refusal {
  const args = { failure: failureText(failure) };
  if (failure.kind === "refused")
    return lasting(sentence(remedies.get(failure.error) ?? "reading.refused", args));
  const cause = sentence("reading.failed", args);
  const retryAfterMs = failure.kind === "limited" ? failure.retryAfterMs : null;
  return { ok: false, fault: { kind: "passing", cause, retryAfterMs } };
}

function lasting(cause: Text): Refusal {
  return { ok: false, fault: { kind: "lasting", cause } };
}
