import { z } from "zod";

// Every field falls back to empty: one that is missing or oddly shaped must never lose the message.
const text = z.string().catch("");
const flag = z.boolean().catch(false);
const count = z.number().catch(0);

/** The items that fit the schema. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(item.nullable().catch(null))
    .catch([])
    .transform((items) => items.filter((each) => each !== null));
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
  indent: z.int().min(0).max(16).catch(0),
  offset: count,
  border: count,
  elements: z.array(z.unknown()).catch([]),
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
  blocks: z.array(z.unknown()).catch([]),
  message_blocks: listOf(z.object({ message: z.object({ blocks: z.array(z.unknown()) }) })),
  files: listOf(SlackFile),
});
export type SlackAttachment = z.infer<typeof SlackAttachment>;

export const Message = z.object({
  ts: text,
  user: text,
  bot_id: text,
  username: text,
  bot_profile: z.object({ name: text }).catch({ name: "" }),
  edited: z.object({}).nullable().catch(null),
  text,
  blocks: z.array(z.unknown()).catch([]),
  attachments: listOf(SlackAttachment),
  files: listOf(SlackFile),
  reactions: listOf(z.object({ name: z.string(), count })),
});
export type Message = z.infer<typeof Message>;

/** A pasted permalink's preview shows another thread. A forward was put here to be read. */
export function shownAttachments(message: Message): SlackAttachment[] {
  return message.attachments.filter((attachment) => attachment.is_share || !attachment.is_msg_unfurl);
}

export function filesOf(message: Message): SlackFile[] {
  return [...message.files, ...shownAttachments(message).flatMap((attachment) => attachment.files)];
}
