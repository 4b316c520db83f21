import { messageText } from "../../slack/reading/message-text.js";
import { namesIn } from "../../slack/reading/names.js";
import type { Context } from "../context.js";
import { applyToTask, type Handled, type Handling } from "../handling.js";
import { note } from "../replies.js";
import { type NewTask, startTask } from "../start-task.js";

export interface Request {
  user: string;
  channel: string;
  /** Null for a thread that Tiller is to open. */
  thread: string | null;
  /** The message that the task starts from, if there is one. */
  message: string | null;
  text: string;
  conversation?: NewTask["conversation"];
}

/** A message as Markdown, without the mention that only addresses it to Tiller. */
export async function textOf({ api, people, channels }: Context, content: unknown): Promise<string> {
  const names = await namesIn([content], people, channels);
  const get = (id: string): string | undefined => (id === api.identity.botUser ? "Tiller" : names.get(id));
  return messageText(content, { get })
    .trim()
    .replace(/^@Tiller\b[\s,:]*/, "");
}

/** For a command or a shortcut: starts a task, or counts as a mention to the one that the thread has. */
export async function startOrMention(handling: Handling, request: Request): Promise<Handled> {
  const { tasks, people, entry } = handling;
  const { user, channel, thread, text } = request;
  const taskId = thread === null ? null : await tasks.idOfThread(channel, thread);
  if (taskId === null) return start(handling, request);
  const by = await people.identify(user, channel);
  if (!by.ok) return by;
  const event = {
    type: "said",
    messageId: entry.key,
    text,
    mentionsTiller: true,
    files: [] as string[],
    by: by.value,
  } as const;
  return applyToTask(handling, taskId, event, note(handling.t.replies.passedOn));
}

export function start(handling: Handling, { message, ...request }: Request): Promise<Handled> {
  const { thread, text } = request;
  const { input, atMs } = handling.entry.state;
  const nowTs = thread === null ? "0" : (atMs / 1000).toFixed(6);
  // A command can link to an old thread, whose new card the person would not see, so they are told.
  const linked = input.kind === "command" && thread !== null;
  return startTask(handling, {
    ...request,
    beginning: { request: message, afterTs: input.kind === "message" && message !== null ? message : nowTs },
    confirmation: linked ? note(handling.t.replies.takenUp) : null,
    echoesIfRefused: message === null && text !== handling.t.replies.takeUpThread,
  });
}
