import { z } from "zod";
import type { Message } from "../../slack/cards/card.js";
import type { ClickEvent } from "../../slack/cards/controls.js";

/** What a click or a form asks for, before it is known who the person is. */
export type Intent = ClickEvent | { type: "handOver"; to: string };

/** Who sent an input, and so where a private reply to it goes. */
export const Author = z.object({
  user: z.string(),
  /** Null on App Home. */
  channel: z.string().nullable(),
  /** Set only if the thread has replies: Slack hides a private message in any other. */
  thread: z.string().nullable(),
  responseUrl: z.string().nullable(),
});
export type Author = z.infer<typeof Author>;

const inThread = { channel: z.string(), thread: z.string(), ts: z.string() };
export const AuthorInChannel = Author.extend({ channel: z.string() });

/** All that Tiller keeps of a payload, and only until it is handled. */
export const Input = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("message"),
    ...inThread,
    author: Author,
    mentionsTiller: z.boolean(),
    /** Who wrote the thread's first message, when Slack says. */
    rootAuthor: z.string().nullable(),
    content: z.unknown(),
  }),
  z.object({ kind: z.literal("edit"), ...inThread, content: z.unknown() }),
  z.object({ kind: z.literal("deletion"), ...inThread }),
  /** `content` is null for a message that someone else wrote, which is material and not the request. */
  z.object({ kind: z.literal("shortcut"), ...inThread, author: Author, content: z.unknown() }),
  z.object({ kind: z.literal("command"), author: AuthorInChannel, text: z.string() }),
  z.object({ kind: z.literal("form"), author: AuthorInChannel, text: z.string() }),
  z.object({ kind: z.literal("intent"), author: Author, taskId: z.string(), intent: z.custom<Intent>() }),
  z.object({ kind: z.literal("deleteLesson"), author: AuthorInChannel, lesson: z.string() }),
  z.object({ kind: z.literal("home"), user: z.string() }),
  /** It was refused as it arrived, and only the telling is left. */
  z.object({ kind: z.literal("refused"), author: Author, message: z.custom<Message>() }),
]);
export type Input = z.infer<typeof Input>;
export type InputOf<K extends Input["kind"]> = Extract<Input, { kind: K }>;

export interface Arrival {
  /** The same however often, and as whatever event, Slack delivers it. */
  key: string;
  /** Inputs of one queue are handled in order. */
  queue: string;
  input: Input;
}

export function threadQueue(channel: string, thread: string): string {
  return `${channel}/${thread}`;
}
