import { z } from "zod";
import type { CallOptions, Outcome, SlackApi } from "../api.js";
import type { Card } from "../cards/card.js";
import { Channels } from "../channels.js";
import type { PendingPost } from "./record.js";

const eventType = "tiller_card";
const pageSize = 500;
const maxPages = 20;
/** Allows for Slack's clock being behind this machine's. */
const clockSlackMs = 5 * 60_000;

const Marked = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  metadata: z
    .object({ event_payload: z.object({ task: z.string(), card: z.string() }) })
    .nullable()
    .catch(null),
  files: z.array(z.object({ id: z.string() })).catch([]),
});
type Marked = z.infer<typeof Marked>;

/** Slack has no idempotency key, so each post carries a mark to find it by. */
export function markOf(
  task: string,
  { key, kind, about = kind }: Card,
): { event_type: string; event_payload: Record<string, string> } {
  return { event_type: eventType, event_payload: { task, card: key, about } };
}

export interface Copies {
  channel: string;
  /** Oldest first. */
  timestamps: string[];
}

/** The messages in Slack that came of this post, or of another post of the same card. */
export async function copiesOf(
  api: SlackApi,
  taskId: string,
  pending: PendingPost,
  options: CallOptions = {},
): Promise<Outcome<Copies>> {
  const { botUser, botId } = api.identity;
  const isCopy = ({ user, bot_id: bot, metadata, files }: Marked): boolean =>
    (user === botUser || bot === botId) &&
    (files.some(({ id }) => pending.fileIds.includes(id)) ||
      (metadata?.event_payload.task === taskId && metadata.event_payload.card === pending.key));

  const conversation = await conversationOf(api, pending.place.channel);
  if (!conversation.ok) return conversation;
  const channel = conversation.value;
  if (channel === null) return { ok: true, value: { channel: pending.place.channel, timestamps: [] } };

  const { thread } = pending.place;
  const found = new Set<string>();
  let cursor: string | undefined;
  for (let page = 0; page < maxPages; page++) {
    const args = { channel, limit: pageSize, include_all_metadata: true, cursor };
    const reply = await (thread === null
      ? api.call("conversations.history", args, options)
      : api.call("conversations.replies", { ...args, ts: thread }, options));
    if (!reply.ok) return reply;
    const messages = z.array(Marked).parse(reply.value.messages ?? []);
    for (const message of messages.filter(isCopy)) found.add(message.ts);
    cursor = reply.value.response_metadata?.next_cursor;
    // A channel's history runs backwards in time.
    const past = thread === null && Number(messages.at(-1)?.ts) * 1000 < pending.sinceMs - clockSlackMs;
    if (!cursor || past) break;
  }
  return { ok: true, value: { channel, timestamps: [...found].sort((a, b) => Number(a) - Number(b)) } };
}

/** A person's id will do to post to them, but not to read. Null if they have no DM with Tiller yet. */
async function conversationOf(api: SlackApi, channel: string): Promise<Outcome<string | null>> {
  if (!/^[UW]/.test(channel)) return { ok: true, value: channel };
  const joined = await new Channels(api).joinedBy(channel);
  return joined.ok ? { ok: true, value: [...joined.value].find((id) => id.startsWith("D")) ?? null } : joined;
}
