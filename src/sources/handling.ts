import type { Task } from "../core/task.js";
import type { Input as TaskInput } from "../runtime/tasks.js";
import type { Failure } from "../slack/api.js";
import type { Message } from "../slack/cards/card.js";
import type { Commit } from "../store/store.js";
import type { Context } from "./context.js";
import { type Entry, finished, loadEntry } from "./entries.js";
import { refusalMessage } from "./refusals.js";
import { goneMessage, note } from "./replies.js";

/** The context for handling one input. */
export interface Handling extends Context {
  entry: Entry<"queued">;
}

/** Nothing once the input is off its queue. Otherwise what stood in the way, for the inbox to retry or report. */
export type Handled = Failure | void;

/** Ends an input that changes no task, with a private reply if there is something to say. */
export async function finish(handling: Handling, message: Message | null): Promise<void> {
  await handling.tasks.store.commit(ending(handling, message));
}

/** The same, to commit along with a task. Null if another replica has handled the input meanwhile. */
export async function finishing(handling: Handling, message: Message | null): Promise<Commit | null> {
  const { entry, tasks } = handling;
  const current = await loadEntry(tasks.store, entry.key);
  return current?.version === entry.version ? ending(handling, message) : null;
}

function ending({ entry, tasks }: Handling, message: Message | null): Commit {
  const { author } = entry.state.input;
  return finished(entry, message && author ? { to: author, message } : null, tasks.now());
}

/** Applies an event and takes the input off its queue in one commit, or tells the person why not. */
export async function applyToTask(
  handling: Handling,
  taskId: string,
  event: TaskInput,
  confirmation: Message | null = null,
): Promise<void> {
  const { tasks } = handling;
  const applied = await tasks.apply(taskId, event, {
    also: ({ task }) =>
      finishing(handling, clickWaits(task, event) ? note(handling.t.talk.clickWaits) : confirmation),
  });
  if (applied.ok) return;
  const { refusal } = applied;
  if (refusal.reason === "superseded") return finish(handling, goneMessage(handling.t));
  // A message that changed nothing gets no reply, but a click always gets one.
  if (refusal.reason === "ignored" && handling.entry.state.input.kind !== "intent")
    return finish(handling, null);
  const task = (await tasks.get(taskId))?.task ?? null;
  return finish(handling, await refusalMessage(handling, refusal, task));
}

function clickWaits({ holds }: Task, event: TaskInput): boolean {
  // A click that cannot be carried out is told so in the thread instead.
  return (
    event.type === "holdSettled" &&
    holds.some(({ id, click }) => id === event.holdId && click?.warned === false)
  );
}
