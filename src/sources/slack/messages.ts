import { z } from "zod";
import type { Identity } from "../../slack/api.js";
import { threadQueue } from "../arrival.js";
import type { SlackArrival } from "./input.js";

const Content = {
  text: z.string().catch(""),
  blocks: z.unknown().optional(),
  attachments: z.unknown().optional(),
  files: z.unknown().optional(),
};

/** A message as events and `conversations.replies` both give it. */
export const Posted = z.object({
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().nullish(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  parent_user_id: z.string().optional(),
  edited: z.object({ ts: z.string() }).nullish(),
  ...Content,
});
export type Posted = z.infer<typeof Posted>;

export const MessageEvent = Posted.extend({
  type: z.enum(["message", "app_mention"]),
  channel: z.string(),
  message: Posted.optional(),
  previous_message: Posted.partial().optional(),
  deleted_ts: z.string().optional(),
});
type MessageEvent = z.infer<typeof MessageEvent>;

const spoken = new Set(["file_share", "thread_broadcast", "me_message"]);

/** Null for an event that can never matter. */
export function eventArrival(event: MessageEvent, identity: Identity): SlackArrival | null {
  const { channel, message, previous_message: previous, deleted_ts: deleted } = event;
  if (deleted) return deletionArrival(channel, previous?.thread_ts ?? deleted, deleted);
  if (event.subtype === "message_changed" && message) {
    // A deleted message that has replies stays as a tombstone, and changes again with each new reply.
    if (message.subtype === "tombstone")
      return previous?.subtype === "tombstone" ? null : deletionArrival(channel, message.ts, message.ts);
    const unfurled = message.text === previous?.text && message.edited?.ts === previous.edited?.ts;
    if (unfurled) return null;
    const gainsMention =
      mentions(message, identity) && previous !== undefined && !mentions(previous, identity);
    const arrival = gainsMention && !channel.startsWith("D") ? editedMentionArrival : editArrival;
    return arrival(channel, message, identity, message.edited?.ts ?? event.ts);
  }
  // Editing a mention makes Slack announce it again.
  if (event.edited) return null;
  return messageArrival(channel, event, identity, event.type === "app_mention");
}

export function messageArrival(
  channel: string,
  message: Posted,
  identity: Identity,
  announcedAsMention = false,
): SlackArrival | null {
  if (!isFromPerson(message, identity)) return null;
  const { ts, user, thread_ts: thread = ts } = message;
  const mentionsTiller = announcedAsMention || channel.startsWith("D") || mentions(message, identity);
  if (thread === ts && !mentionsTiller) return null;
  return {
    key: `message/${channel}/${ts}`,
    queue: threadQueue(channel, thread),
    input: {
      kind: "message",
      channel,
      thread,
      ts,
      author: { user, channel, thread: thread === ts ? null : thread, responseUrl: null },
      mentionsTiller,
      rootAuthor: message.parent_user_id ?? null,
      content: contentOf(message),
    },
  };
}

/** It counts as a new message, under the edit's key, since the message's own may have been used. */
function editedMentionArrival(
  channel: string,
  message: Posted,
  identity: Identity,
  editedTs: string,
): SlackArrival | null {
  const arrival = messageArrival(channel, message, identity);
  if (arrival?.input.kind !== "message") return null;
  return { ...arrival, key: editKey(channel, message, editedTs), input: { ...arrival.input, editedTs } };
}

export function editArrival(
  channel: string,
  message: Posted,
  identity: Identity,
  editedTs: string,
): SlackArrival | null {
  if (!isFromPerson(message, identity)) return null;
  const { ts, user, thread_ts: thread = ts } = message;
  const author = { user, channel, thread, responseUrl: null };
  return {
    key: editKey(channel, message, editedTs),
    queue: threadQueue(channel, thread),
    input: { kind: "edit", channel, thread, ts, content: contentOf(message), author, editedTs },
  };
}

function editKey(channel: string, { ts }: Posted, editedTs: string): string {
  return `edit/${channel}/${ts}/${editedTs}`;
}

function mentions({ text = "" }: Partial<Posted>, { botUser }: Identity): boolean {
  return new RegExp(`<@${botUser}[>|]`).test(text);
}

export function deletionArrival(channel: string, thread: string, ts: string): SlackArrival {
  return {
    key: `deletion/${channel}/${ts}`,
    queue: threadQueue(channel, thread),
    input: { kind: "deletion", channel, thread, ts },
  };
}

export function contentOf({ text, blocks, attachments, files }: Posted): unknown {
  return { text, blocks, attachments, files };
}

function isFromPerson(message: Posted, { botUser }: Identity): message is Posted & { user: string } {
  const { user, bot_id: bot, subtype } = message;
  return !bot && user !== undefined && user !== botUser && (!subtype || spoken.has(subtype));
}
