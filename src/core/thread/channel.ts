import { z } from "zod";

export const Channel = z.object({ id: z.string(), name: z.string(), shared: z.boolean() });
export type Channel = z.infer<typeof Channel>;

/** `channels` are ids, `#names` or `*`. A channel that is shared with another organisation must be named. */
export function isGrantedTo({ id, name, shared }: Channel, channels: string[]): boolean {
  return channels.some((grant) => grant === id || grant === `#${name}` || (grant === "*" && !shared));
}

/** Which of a channel's messages to read: those of a period, or of the thread that `link` points into. */
export interface ChannelQuery {
  fromMs: number | null;
  toMs: number | null;
  link: string | null;
  maxBytes: number;
}

/** `text` is for a model: the messages and what was left out, or why there are none. */
export interface ChannelReading {
  ok: boolean;
  text: string;
  /** Each message that the text shows, so that a quotation can be looked for in it. */
  messages: { url: string; author: string; text: string }[];
}
