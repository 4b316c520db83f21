import { createHash } from "node:crypto";
import type { Message } from "../../slack/cards/card.js";
import { messageText } from "../../slack/reading/message-text.js";
import { namesIn } from "../../slack/reading/names.js";
import { began } from "./beginning.js";
import type { Context } from "./context.js";
import { applyToTask, finish, finishing, type Handled, type Handling } from "./handling.js";
import { taskChannel } from "./read-effect.js";
import { refusalMessage } from "./refusals.js";
import { inviteMessage, note, withRequest } from "./wording.js";

/** The request of someone who points at a thread and says no more. */
export const takeUpThread = "Take up this thread.";

export interface Request {
  user: string;
  channel: string;
  /** Null for a thread that Tiller is to open. */
  thread: string | null;
  /** The message that the task starts from, if there is one. */
  message: string | null;
  text: string;
}

/** A message as Markdown, without the mention that only addresses it to Tiller. */
export async function textOf({ api, people, channels }: Context, content: unknown): Promise<string> {
  const names = await namesIn([content], people, channels);
  const get = (id: string): string | undefined => (id === api.identity.botUser ? "Tiller" : names.get(id));
  return messageText(content, { get })
    .trim()
    .replace(/^@Tiller\b[\s,:]*/, "");
}

/** The same input always makes the same task. Lower-case letters and digits suit an address and a branch. */
function taskIdOf(key: string): string {
  const hash = createHash("sha256").update(key).digest().readBigUInt64BE();
  return hash.toString(36).padStart(10, "0").slice(-10);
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
    hasFiles: false,
    by: by.value,
  } as const;
  return applyToTask(
    handling,
    taskId,
    event,
    note("That thread already has a task, so Tiller passed this on to it."),
  );
}

export async function start(handling: Handling, request: Request): Promise<Handled> {
  const { tasks, people, channels, entry } = handling;
  const { user, thread, message, text } = request;
  const refuse = (why: Message): Promise<void> =>
    finish(handling, message === null && text !== takeUpThread ? withRequest(why, text) : why);

  const channel = await channels.info(request.channel);
  if (!channel.ok && channel.kind !== "refused") return channel;
  if (!channel.ok || !channel.value.botIsMember) return refuse(inviteMessage());
  if (channel.value.archived) return refuse(note("This channel is archived, so Tiller cannot post in it."));
  const by = await people.identify(user, request.channel);
  if (!by.ok) return by;
  if (by.value.standing === "bot") return finish(handling, null);

  const taskId = taskIdOf(entry.key);
  const { input, atMs } = entry.state;
  const afterTs = input.kind === "message" ? input.ts : thread === null ? "0" : (atMs / 1000).toFixed(6);
  const created = await tasks.create(
    { type: "requested", taskId, by: by.value, text, channel: taskChannel(channel.value), thread },
    {
      async also() {
        // A linked thread may be far out of sight.
        const linked = input.kind === "command" && thread !== null;
        const commit = await finishing(handling, linked ? note("Tiller has taken up that thread.") : null);
        return (
          commit && {
            ...commit,
            records: [...(commit.records ?? []), began(taskId, { request: message, afterTs })],
          }
        );
      },
    },
  );
  if (created.ok) return;
  const { refusal } = created;
  // The next try finds the task that came first.
  if (refusal.reason === "superseded") return { ok: false, kind: "limited", retryAfterMs: 0 };
  return refuse(await refusalMessage(handling, refusal, null));
}
