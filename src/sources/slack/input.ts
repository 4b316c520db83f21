import { z } from "zod";
import { Choice } from "../../core/hold.js";
import type { Commit } from "../../store/store.js";
import { type Arrival, Author } from "../arrival.js";
import type { Context } from "../context.js";
import { enqueue, enqueued } from "../entries.js";
import { Reply } from "../replies.js";

/** What a click or a form asks for, before it is known who the person is. */
export const Intent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("holdSettled"), holdId: z.number(), choice: Choice }),
  z.object({
    type: z.literal("suggestionPicked"),
    holdId: z.number(),
    question: z.number(),
    suggestion: z.number(),
  }),
  z.object({ type: z.enum(["paused", "resumed", "cancelled"]) }),
  z.object({ type: z.literal("handOver"), to: z.string() }),
]);
export type Intent = z.infer<typeof Intent>;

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
    /** Set when the mention was edited in, to the time of that edit. */
    editedTs: z.string().optional(),
  }),
  z.object({
    kind: z.literal("edit"),
    ...inThread,
    content: z.unknown(),
    author: Author.optional(),
    editedTs: z.string().optional(),
  }),
  z.object({ kind: z.literal("deletion"), ...inThread }),
  /** `content` is null for a message that someone else wrote, which is material and not the request. */
  z.object({ kind: z.literal("shortcut"), ...inThread, author: Author, content: z.unknown() }),
  z.object({ kind: z.literal("command"), author: AuthorInChannel, text: z.string() }),
  z.object({ kind: z.literal("form"), author: AuthorInChannel, text: z.string() }),
  z.object({ kind: z.literal("intent"), author: Author, taskId: z.string(), intent: Intent }),
  z.object({ kind: z.literal("deleteLesson"), author: AuthorInChannel, lesson: z.string() }),
  z.object({ kind: z.literal("home"), user: z.string() }),
  /** It was refused as it arrived, and the person has yet to be told. */
  z.object({ kind: z.literal("refused"), author: Author, message: Reply }),
]);
export type Input = z.infer<typeof Input>;
export type InputOf<K extends Input["kind"]> = Extract<Input, { kind: K }>;

export type SlackArrival = Arrival<Input>;

export const sourceName = "slack";

export function storeArrival({ tasks }: Context, arrival: SlackArrival): Promise<void> {
  return enqueue(tasks.store, sourceName, arrival, tasks.now());
}

/** Shows a person's Home afresh, once it is committed with the change that outdates it. */
export function homeRefresh({ tasks }: Context, user: string, mark: string): Commit {
  const arrival: SlackArrival = {
    key: `home/${user}/${mark}`,
    queue: `home/${user}`,
    input: { kind: "home", user },
  };
  return enqueued(sourceName, arrival, tasks.now());
}
