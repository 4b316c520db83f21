import type { Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import type { Author } from "../arrival.js";
import { speakingTo } from "../context.js";
import { applyToTask, finish, type Handled, type Handling } from "../handling.js";
import { goneMessage, type Reply } from "../replies.js";
import { handleCommand, handleLessonDeletion } from "./commands.js";
import { homeView, overviewOf } from "./home.js";
import type { Input, InputOf, Intent } from "./input.js";
import { start, startOrMention, textOf } from "./requests.js";
import { handleDeletion, handleEdit, handleMessage } from "./thread-inputs.js";
import { receiptMessage } from "./wording.js";

export async function route(handling: Handling, input: Input): Promise<Handled> {
  switch (input.kind) {
    case "message":
      return handleMessage(handling, input);
    case "edit":
      return handleEdit(handling, input);
    case "deletion":
      return handleDeletion(handling, input);
    case "shortcut": {
      const { author, channel, thread, ts } = input;
      const text = (await textOf(handling, input.content)) || handling.t.replies.takeUpThread;
      return startOrMention(handling, { user: author.user, channel, thread, message: ts, text });
    }
    case "command":
      return handleCommand(handling, input);
    case "form": {
      const { user, channel } = input.author;
      return start(handling, { user, channel, thread: null, message: null, text: input.text });
    }
    case "intent":
      return handleIntent(handling, input);
    case "deleteLesson":
      return handleLessonDeletion(handling, input);
    case "home":
      return publishHome(handling, input.user);
    case "refused":
      return finish(handling, input.message);
  }
}

async function handleIntent(
  handling: Handling,
  { author, taskId, intent }: InputOf<"intent">,
): Promise<Handled> {
  const { tasks, people } = handling;
  const task = (await tasks.get(taskId))?.task;
  if (!task) return finish(handling, goneMessage(handling.t));
  const channel = task.channel.id;
  const by = await people.identify(author.user, channel);
  if (!by.ok) return by;
  const receipt = receiptFor(task, author, intent, handling.t);
  if (intent.type !== "handOver") return applyToTask(handling, taskId, { ...intent, by: by.value }, receipt);
  const to = await people.identify(intent.to, channel);
  return to.ok ? applyToTask(handling, taskId, { type: "handedOver", to: to.value, by: by.value }) : to;
}

/** With the thread lost, no card can show what came of a click. */
function receiptFor(task: Task, { channel, thread }: Author, intent: Intent, t: Catalog): Reply | null {
  const lost = task.paused?.why === "threadLost";
  // The direct message about a lost thread can be clicked even after the thread is back, and is then replaced too.
  const replaces =
    thread === null && channel?.startsWith("D") === true && (lost || channel !== task.channel.id);
  const receipt = lost || replaces ? receiptMessage(intent.type, task, t) : null;
  return receipt && { ...receipt, replaces };
}

async function publishHome(handling: Handling, user: string): Promise<Handled> {
  const { api } = handling;
  const overview = await overviewOf(handling, user);
  if (!overview.ok) return overview;
  const { t } = await speakingTo(handling, user);
  const published = await api.call("views.publish", {
    user_id: user,
    view: homeView(overview.value, api.identity, t),
  });
  return published.ok ? finish(handling, null) : published;
}
