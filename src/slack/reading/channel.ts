import { z } from "zod";
import type { ChannelQuery, ChannelReading } from "../../core/thread/channel.js";
import { say } from "../../text/sentence.js";
import type { Failure, Outcome, SlackApi } from "../api.js";
import type { Channels } from "../channels.js";
import { failureText } from "../failure-text.js";
import type { People } from "../people.js";
import { findMessageLink } from "./link.js";
import { SlackMessage } from "./message.js";
import { messageText } from "./message-text.js";
import { namesIn } from "./names.js";
import { patiently } from "./patience.js";
import { authorsOf } from "./thread.js";
import { permalink, transcript } from "./transcript.js";

/** More than fit in one result, so a second page is never needed. */
const pageSize = 200;
const maxThreads = 10;
/** Slack lists a reply only under its parent, so parents from before a period are searched too, this far. */
const lookBack = { days: 30, messages: 500, threads: 5 };
const maxMessageBytes = 6000;
/** Kept free for saying what was left out. */
const noteBytes = 300;

const Listed = SlackMessage.extend({
  subtype: z.string().catch(""),
  thread_ts: z.string().catch(""),
  reply_count: z.number().catch(0),
  latest_reply: z.string().catch(""),
  reply_users: z.array(z.string()).nullable().catch(null),
});
type Listed = z.infer<typeof Listed>;

export interface ChannelReader {
  api: SlackApi;
  people: People;
  channels: Channels;
  channel: string;
  signal: AbortSignal;
}

/** A message as a model reads it in `block`, and as a quotation is looked for in it. */
interface Shown {
  ts: string;
  block: string;
  cited: ChannelReading["messages"][number];
}

/** As Slack's timestamps. */
interface Period {
  oldest: string;
  latest: string;
}

interface Page {
  messages: Listed[];
  hasMore: boolean;
}

/** Reads one channel, by time or by a link into it. It calls Slack at low priority, so that no card waits for it. */
export function readChannel(reader: ChannelReader, query: ChannelQuery): Promise<ChannelReading> {
  return query.link === null ? readPeriod(reader, query) : readLinked(reader, query, query.link);
}

/** Slack lists the newest first, so what does not fit is the oldest. Each message is followed by its thread. */
async function readPeriod(reader: ChannelReader, query: ChannelQuery): Promise<ChannelReading> {
  // Given only `oldest`, Slack would list from that end.
  const period = { oldest: stamp(query.fromMs ?? 0), latest: stamp(query.toMs ?? Date.now() + 60_000) };
  const page = await history(reader, { ...period, limit: pageSize });
  if (!page.ok) return unread(page);

  const { messages, hasMore } = page.value;
  const room = query.maxBytes - 2 * noteBytes;
  const older = await olderThreads(reader, query, period, room / 2);
  const share = { room: room - sizeOf(older.shown), threads: maxThreads };
  const { shown, reached } = await withThreads(reader, query, period, messages, share);
  const isCut = reached !== undefined && (hasMore || reached !== messages.at(-1));
  const note = isCut
    ? `Older messages are not shown. For them, call again with to ${isoOf(reached?.ts)}.`
    : "";
  const once = new Map([...older.shown, ...shown].map((each) => [each.ts, each]));
  return reading([...once.values()], `${note} ${older.note}`.trim());
}

/** The period's replies to threads that began before it, with a note of how far back those were looked for. */
async function olderThreads(
  reader: ChannelReader,
  query: ChannelQuery,
  period: Period,
  room: number,
): Promise<{ shown: Shown[]; note: string }> {
  if (!query.fromMs) return { shown: [], note: "" };
  const oldest = stamp(Math.max(0, query.fromMs - lookBack.days * 86_400_000));
  const page = await history(reader, {
    oldest,
    latest: period.oldest,
    inclusive: true,
    limit: lookBack.messages,
  });
  if (!page.ok)
    return {
      shown: [],
      note: "Threads that began before this period could not be searched for replies in it.",
    };

  const { messages, hasMore } = page.value;
  // A thread whose last reply came after the period may have others within it.
  const roots = messages.filter((root) => Number(root.latest_reply) > Number(period.oldest));
  const { shown, reached } = await withThreads(reader, query, period, roots, {
    room,
    threads: lookBack.threads,
  });
  const since = isoOf(hasMore ? messages.at(-1)?.ts : oldest);
  const bound = `Replies to threads that began before ${since} were not looked for.`;
  const rest = `More threads from before this period have new replies. To find them, give from ${since} and to ${isoOf(reached?.ts)}.`;
  return { shown, note: reached === roots.at(-1) ? bound : `${bound} ${rest}` };
}

/** As many of `roots` as fit, each with its replies in the period. `reached` is the last that was dealt with. */
async function withThreads(
  reader: ChannelReader,
  query: ChannelQuery,
  period: Period,
  roots: Listed[],
  { room, threads }: { room: number; threads: number },
): Promise<{ shown: Shown[]; reached: Listed | undefined }> {
  const groups: Shown[][] = [];
  let reached: Listed | undefined;
  for (const root of roots) {
    const hasTalk =
      root.reply_count > 0 && (root.reply_users ?? [""]).some((user) => user !== reader.api.identity.botUser);
    const thread = hasTalk && threads-- > 0 ? await replies(reader, root.ts, period) : null;
    const said = thread?.ok
      ? thread.value.messages.filter((each) => each.ts !== root.ts && !isOwn(reader, each))
      : [];
    const hasUnread = hasTalk && (!thread?.ok || thread.value.hasMore);
    const isOlder = Number(root.ts) <= Number(period.oldest);
    const isWorthReading = isOlder ? said.length > 0 || hasUnread : hasTalk || !isOwn(reader, root);
    // A reply that was also sent to the channel is listed here as well as in its thread.
    if (isWorthReading && !/^(channel|group)_(join|leave)$/.test(root.subtype)) {
      const all = await show(reader, [root, ...said], query);
      if (groups.length > 0 && sizeOf(all.slice(0, 1)) + noteBytes > room) break;
      const group = fitting(all, room - noteBytes);
      const [first, last] = [group[0], group.at(-1)];
      if (first && isOlder) first.block += "\n\nThis message is from before the period.";
      // Reading on moves the period's end back, past replies that the caller still wants.
      const goesOn = hasTalk && Number(root.latest_reply) >= Number(period.latest);
      if (last && (hasUnread || goesOn || group.length < all.length))
        last.block += "\n\nThis thread has replies that are not shown. Read them by its link.";
      groups.unshift(group);
      room -= sizeOf(group);
    }
    reached = root;
  }
  return { shown: groups.flat(), reached };
}

async function readLinked(
  reader: ChannelReader,
  query: ChannelQuery,
  given: string,
): Promise<ChannelReading> {
  const link = findMessageLink(given, reader.api.identity);
  if (!link) return refused("link is not a link to a Slack message.");
  if (link.channel !== reader.channel)
    return refused("That link is to another channel, which Tiller never reads.");
  const isWanted = (message: Listed): boolean => message.ts === link.ts || !isOwn(reader, message);
  const read = async (root: string, oldest: string): Promise<Outcome<Page & { shown: Shown[] }>> => {
    const args = { oldest, ...(query.toMs !== null && { latest: stamp(query.toMs) }), inclusive: true };
    const page = await patiently(() => replies(reader, root, args), reader.signal);
    if (!page.ok) return page;
    const all = await show(reader, page.value.messages.filter(isWanted), query);
    const shown = fitting(all, query.maxBytes - noteBytes);
    return {
      ok: true,
      value: { ...page.value, shown, hasMore: page.value.hasMore || shown.length < all.length },
    };
  };

  const from = stamp(query.fromMs ?? 0);
  let root = link.thread ?? link.ts;
  let thread = await read(root, from);
  // A reply's link need not name its thread.
  const named = thread.ok ? thread.value.messages[0]?.thread_ts : "";
  if (named && named !== root) thread = await read((root = named), from);
  const isMissed = thread.ok && query.fromMs === null && !thread.value.shown.some(({ ts }) => ts === link.ts);
  const skips = isMissed && thread.ok && thread.value.hasMore;
  if (skips) thread = await read(root, link.ts);
  if (!thread.ok) return unread(thread);

  const { shown, hasMore, messages } = thread.value;
  const end = (shown.length > 1 ? shown : messages).at(-1);
  const notes = [
    skips && "Replies before the linked one are not shown. For them, give from.",
    isMissed &&
      !shown.some(({ ts }) => ts === link.ts) &&
      "The linked message is not in its thread any more.",
    hasMore && `Later replies are not shown. For them, call again with from ${isoOf(end?.ts)}.`,
  ];
  return reading(shown, notes.filter((note) => note !== false).join(" "));
}

async function history(
  { api, channel, signal }: ChannelReader,
  args: Period & { limit: number; inclusive?: boolean },
): Promise<Outcome<Page>> {
  return pageOf(
    await patiently(
      () => api.call("conversations.history", { channel, ...args }, { progress: true }),
      signal,
    ),
  );
}

async function replies(
  { api, channel }: ChannelReader,
  ts: string,
  period: { oldest?: string; latest?: string; inclusive?: boolean },
): Promise<Outcome<Page>> {
  return pageOf(
    await api.call("conversations.replies", { channel, ts, ...period, limit: pageSize }, { progress: true }),
  );
}

function pageOf(reply: Outcome<{ messages?: unknown[]; has_more?: boolean }>): Outcome<Page> {
  if (!reply.ok) return reply;
  const { messages = [], has_more: hasMore = false } = reply.value;
  return { ok: true, value: { messages: messages.map((raw) => Listed.parse(raw)), hasMore } };
}

function isOwn({ api: { identity } }: ChannelReader, { user, bot_id: bot }: Listed): boolean {
  return user === identity.botUser || bot === identity.botId;
}

/** No message takes more than a third of a result, so that reading on always gets further. */
async function show(reader: ChannelReader, messages: Listed[], { maxBytes }: ChannelQuery): Promise<Shown[]> {
  const { api, people, channels, channel, signal } = reader;
  const authors = await authorsOf(messages, people, signal);
  const names = await namesIn(messages, people, channels);
  const limit = Math.min(maxMessageBytes, Math.floor(maxBytes / 3));
  return messages.map((message) => {
    const { ts, user, username, bot_profile: app } = message;
    const thread = message.thread_ts || ts;
    const context = {
      identity: api.identity,
      channel,
      thread,
      request: null,
      authors,
      names,
      fileNames: new Map(),
    };
    const whole = Buffer.from(transcript([message], context));
    const block =
      whole.length > limit
        ? `${whole.toString("utf8", 0, limit)}\n\nThis message is cut short.`
        : String(whole);
    const person = authors.get(user);
    const author = person?.ok ? person.value.name : username || app.name || user;
    return {
      ts,
      block,
      cited: { url: permalink(message, context), author, text: messageText(message, names) },
    };
  });
}

const sizeOf = (shown: Shown[]): number =>
  shown.reduce((sum, { block }) => sum + Buffer.byteLength(block) + 2, 0);

/** As many from the start as fit, and always the first. */
function fitting(shown: Shown[], room: number): Shown[] {
  const end = shown.findIndex((_, i) => i > 0 && sizeOf(shown.slice(0, i + 1)) > room);
  return end < 0 ? shown : shown.slice(0, end);
}

const stamp = (atMs: number): string => (atMs / 1000).toFixed(6);

/** With all of the timestamp's digits, since several messages can share a millisecond. */
function isoOf(ts = "0.0"): string {
  const [seconds, fraction] = ts.split(".");
  return new Date(Number(seconds) * 1000).toISOString().replace(/\d+Z$/, `${fraction}Z`);
}

function reading(shown: Shown[], note: string): ChannelReading {
  const blocks = shown.length > 0 ? shown.map(({ block }) => block) : ["No messages were found."];
  return { ok: true, text: [...blocks, note].join("\n\n").trim(), messages: shown.map(({ cited }) => cited) };
}

const refused = (text: string): ChannelReading => ({ ok: false, text, messages: [] });

function unread(failure: Failure): ChannelReading {
  if (failure.kind === "refused" && failure.error === "thread_not_found")
    return refused("That message is not in this channel any more.");
  return refused(`The channel could not be read: ${say(failureText(failure))}.`);
}
