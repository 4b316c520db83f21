import type { Identity } from "../api.js";

export interface MessageLink {
  /** As it stands in the text, with Slack's brackets and label if it has them. */
  written: string;
  channel: string;
  ts: string;
  /** The root's timestamp, if the link gives it. */
  thread: string | null;
}

const messageLink =
  /<?(https?:\/\/[^\s/<>|]+)\/archives\/([A-Z0-9]+)\/p(\d{10})(\d{6})[^\s<>|]*(?:\|[^<>]*)?>?/;

/** The first link to a message in a text. Null if there is none, or if it is not to Slack. */
export function findMessageLink(text: string, { workspaceUrl }: Identity): MessageLink | null {
  const [written = "", origin = "", channel = "", seconds, micros] = messageLink.exec(text) ?? [];
  if (!origin.endsWith(".slack.com") && `${origin}/` !== workspaceUrl) return null;
  const thread = /[?&;]thread_ts=(\d+\.\d+)/.exec(written)?.[1] ?? null;
  return { written, channel, ts: `${seconds}.${micros}`, thread };
}
