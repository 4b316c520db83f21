import { z } from "zod";

/**
 * A field that is missing or oddly shaped must never lose the message, so each falls back to empty.
 * Most are missing, which a default handles without the cost of an error.
 */
function lenient<T>(schema: z.ZodType<T>, empty: z.util.NoUndefined<T>): z.ZodType<T> {
  return schema.default(empty).catch(empty);
}

const text = lenient(z.string(), "");
const flag = lenient(z.boolean(), false);
const count = lenient(z.number(), 0);
const anyList = lenient(z.array(z.unknown()), []);

/** The items that fit the schema. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return lenient(z.array(item.nullable().catch(null)), []).transform((items) =>
    items.filter((each) => each !== null),
  );
}

/** Any block, element or text object. What it holds besides is parsed when it is rendered. */
export const BlockNode = z.looseObject({
  type: text,
  url: text,
  name: text,
  user_id: text,
  channel_id: text,
  usergroup_id: text,
  range: text,
  language: text,
  alt_text: text,
  image_url: text,
  title_url: text,
  status: text,
  timestamp: count,
  indent: lenient(z.int().min(0).max(16), 0),
  offset: count,
  border: count,
  elements: anyList,
  rows: listOf(z.array(z.unknown())),
});
export type BlockNode = z.infer<typeof BlockNode>;

const Mailbox = z.object({ name: text, address: text });

export const SlackFile = z.object({
  id: text,
  name: text,
  title: text,
  mimetype: text,
  mode: text,
  size: count,
  /** When a snippet or a canvas, which can be edited in place, last was. */
  updated: count,
  file_access: text,
  is_external: flag,
  url_private: text,
  url_private_download: text,
  subject: text,
  from: listOf(Mailbox),
  to: listOf(Mailbox),
  cc: listOf(Mailbox),
  plain_text: text,
  attachments: listOf(z.object({ filename: text })),
  preview: text,
  preview_is_truncated: flag,
});
export type SlackFile = z.infer<typeof SlackFile>;

/** Slack's older word: a forward, a link's preview, or an app's coloured panel. Not a file. */
export const SlackAttachment = z.object({
  is_share: flag,
  is_msg_unfurl: flag,
  from_url: text,
  author_name: text,
  pretext: text,
  title: text,
  title_link: text,
  text,
  fallback: text,
  footer: text,
  image_url: text,
  fields: listOf(z.object({ title: text, value: z.coerce.string().catch("") })),
  actions: listOf(z.object({ text, url: text })),
  blocks: anyList,
  message_blocks: listOf(z.object({ message: z.object({ blocks: z.array(z.unknown()) }) })),
  files: listOf(SlackFile),
});
export type SlackAttachment = z.infer<typeof SlackAttachment>;

export const SlackMessage = z.object({
  ts: text,
  user: text,
  bot_id: text,
  username: text,
  bot_profile: lenient(z.object({ name: text }), { name: "" }),
  edited: lenient(z.object({}).nullable(), null),
  text,
  blocks: anyList,
  attachments: listOf(SlackAttachment),
  files: listOf(SlackFile),
  reactions: listOf(z.object({ name: z.string(), count })),
});
export type SlackMessage = z.infer<typeof SlackMessage>;

/** A pasted permalink's preview shows another thread. A forward was put here to be read. */
export function shownAttachments(message: SlackMessage): SlackAttachment[] {
  return message.attachments.filter((attachment) => attachment.is_share || !attachment.is_msg_unfurl);
}

export function filesOf(message: SlackMessage): SlackFile[] {
  return [...message.files, ...shownAttachments(message).flatMap((attachment) => attachment.files)];
}
