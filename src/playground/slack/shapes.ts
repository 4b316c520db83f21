import type { Block, ViewContent } from "./blocks.js";

export type Json = Record<string, unknown>;

export const APP = { id: "A0TILLER", botId: "B0TILLER", userId: "U0TILLER" } as const;
export const TEAM = {
  id: "T0PLAYGROUND",
  domain: "playground",
  url: "https://playground.slack.com/",
} as const;
export const OTHER_TEAM_ID = "T0PARTNER";

export interface Person {
  id: string;
  name: string;
  kind: "member" | "guest" | "external" | "bot";
  /** An IANA name. UTC if it is left out. */
  timeZone?: string;
  /** The language that they use Slack in. `en-US` if it is left out. */
  locale?: string;
  deactivated?: boolean;
}

export interface Channel {
  id: string;
  name: string;
  kind: "public" | "private" | "dm";
  /** The app is in the channel when its user id is here. */
  members: string[];
  /** With another organisation. */
  shared: boolean;
  archived: boolean;
}

export interface MessageRef {
  channel: string;
  ts: string;
}

/** Slack's file object. A stub has little more than its id. */
export interface SharedFile {
  id: string;
  name?: string;
  title?: string;
  mimetype?: string;
  size?: number;
}

export interface StoredFile extends Required<SharedFile> {
  user: string;
  created: number;
  /** The message that shares it. */
  share?: MessageRef & { thread_ts?: string };
}

export interface Content {
  text: string;
  blocks?: Block[];
  attachments?: Json[];
}

/** In Slack's own field names. It is never changed in place, so one that is kept is a stale copy. */
export interface Message extends MessageRef, Content {
  type: "message";
  user: string;
  subtype?: string;
  bot_id?: string;
  thread_ts?: string;
  files?: SharedFile[];
  metadata?: { event_type: string; event_payload: Json };
  reactions?: { name: string; users: string[]; count: number }[];
  edited?: { user: string; ts: string };
  reply_count?: number;
}

export interface Ephemeral extends Message {
  visibleTo: string;
}

export type View = ViewContent & {
  id: string;
  hash: string;
  root_view_id: string;
  previous_view_id: string | null;
};

/** What a person has put in a control: text, or the values or labels of options. */
export type Entry = string | string[];

export const keyOf = ({ channel, ts }: MessageRef): string => `${channel}/${ts}`;

export const isTopLevel = (message: Message): boolean =>
  (message.thread_ts ?? message.ts) === message.ts || message.subtype === "thread_broadcast";

export function permalinkOf({ channel, ts, thread_ts }: Message): string {
  const thread = thread_ts ? `?thread_ts=${thread_ts}&cid=${channel}` : "";
  return `${TEAM.url}archives/${channel}/p${ts.replace(".", "")}${thread}`;
}
