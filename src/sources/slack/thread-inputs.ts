import { knownMessage } from "../../core/thread/messages.js";
import { filesOf, SlackMessage } from "../../slack/reading/message.js";
import { cardDeleted, openingIn } from "../../slack/sender/record.js";
import { readText } from "../../store/read-blobs.js";
import { sentence } from "../../text/sentence.js";
import { beginningOf } from "../beginning.js";
import { applyToTask, finish, type Handled, type Handling } from "../handling.js";
import { conversationBefore } from "./conversation.js";
import { isPastHorizon } from "./horizon.js";
import type { InputOf } from "./input.js";
import { start, textOf } from "./requests.js";
import { helpMessage } from "./wording.js";

/** How long a reply waits for a task to learn that this is its thread. */
const openingMs = 2 * 60_000;
const askAgainMs = 250;

export async function handleMessage(handling: Handling, input: InputOf<"message">): Promise<Handled> {
  const { tasks, people } = handling;
  const { channel, thread, ts, author, mentionsTiller, content } = input;
  if (await isPastHorizon(tasks.store, input.editedTs ?? ts)) return finish(handling, null);
  // Read first: one commit both clears this mark and gives the thread its task, so the other order could miss both.
  const opening = await mayBeOpening(handling, input);
  const taskId = await tasks.idOfThread(channel, thread);
  if (taskId === null)
    return opening ? { ok: false, kind: "limited", retryAfterMs: askAgainMs } : startFrom(handling, input);

  const by = await people.identify(author.user, channel);
  if (!by.ok) return by;
  // Talk from before the task began is already part of what it read.
  const { afterTs } = await beginningOf(tasks.store, taskId);
  if (!mentionsTiller && Number(ts) <= Number(afterTs)) return finish(handling, null);
  const text = (await textOf(handling, content)) || (mentionsTiller ? handling.t.replies.takeUpThread : "");
  const message = SlackMessage.parse(content);
  const files = filesOf(message).map(({ id }) => id);
  // A forwarded email comes as a file, but is read as part of its message.
  const emails = message.files.filter(({ mode }) => mode === "email");
  const onlyFiles = files.length > 0 && (await textOf(handling, { ...message, files: emails })) === "";
  return applyToTask(handling, taskId, {
    type: "said",
    messageId: ts,
    text,
    mentionsTiller,
    files,
    onlyFiles,
    by: by.value,
  });
}

async function mayBeOpening({ api, tasks, entry }: Handling, input: InputOf<"message">): Promise<boolean> {
  const { channel, thread, ts, rootAuthor } = input;
  if (thread === ts || (rootAuthor ?? api.identity.botUser) !== api.identity.botUser) return false;
  if (tasks.now() - entry.state.atMs > openingMs && entry.state.failures > 20) return false;
  return (await tasks.store.range(openingIn(channel), { limit: 1 })).length > 0;
}

async function startFrom(handling: Handling, input: InputOf<"message">): Promise<Handled> {
  const { channel, thread, ts, author } = input;
  if (!input.mentionsTiller) return finish(handling, null);
  const text = await textOf(handling, input.content);
  if (text.toLowerCase() === "help" || (text === "" && thread === ts))
    return finish(handling, helpMessage(handling.t));
  const request = {
    user: author.user,
    channel,
    thread,
    message: ts,
    text: text || handling.t.replies.takeUpThread,
  };
  if (!channel.startsWith("D") || thread !== ts) return start(handling, request);
  const conversation = await conversationBefore(handling, channel, ts);
  return conversation.ok ? start(handling, { ...request, conversation: conversation.value }) : conversation;
}

export async function handleEdit(handling: Handling, input: InputOf<"edit">): Promise<Handled> {
  const { tasks, people } = handling;
  const { channel, thread, ts, editedTs } = input;
  const taskId = await tasks.idOfThread(channel, thread);
  const task = taskId === null ? undefined : (await tasks.get(taskId))?.task;
  if (!task || (editedTs && (await isPastHorizon(tasks.store, editedTs)))) return finish(handling, null);
  const text = await textOf(handling, input.content);
  const known = knownMessage(task, ts);
  if (known && text === (await readText(tasks.blobs(task.id), known.text))) return finish(handling, null);
  const author = input.author && (await people.identify(input.author.user, channel));
  if (author && !author.ok) return author;
  return applyToTask(handling, task.id, {
    type: "messageChanged",
    messageId: ts,
    text,
    author: author?.value ?? null,
  });
}

export async function handleDeletion(
  handling: Handling,
  { channel, thread, ts }: InputOf<"deletion">,
): Promise<Handled> {
  const { tasks } = handling;
  const taskId = await tasks.idOfThread(channel, thread);
  if (taskId === null) return finish(handling, null);
  await cardDeleted(tasks.store, taskId, ts, tasks.now());
  return applyToTask(
    handling,
    taskId,
    ts === thread
      ? { type: "threadLost", cause: sentence("sender.threadDeleted") }
      : { type: "messageChanged", messageId: ts, text: null, author: null },
  );
}
