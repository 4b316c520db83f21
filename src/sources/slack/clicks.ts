import type { ReceiverEvent } from "@slack/bolt";
import { refuseChoice, refuseUnlessDecider } from "../../core/kernel/waiting.js";
import type { Message } from "../../slack/cards/card.js";
import { type ModalClick, readClick } from "../../slack/cards/controls.js";
import { catalogOfForm, type Loaded } from "../../slack/cards/form.js";
import { modalAfterClick, modalFor, readSubmission } from "../../slack/cards/modals.js";
import { type Author, threadQueue } from "../arrival.js";
import { type Context, speakingTo } from "../context.js";
import { refusalMessage } from "../refusals.js";
import { goneMessage, troubleMessage } from "../replies.js";
import { arrival } from "../schedule/input.js";
import { controlOf } from "../schedule/list.js";
import { type Input, type Intent, storeArrival } from "./input.js";
import type { Click, Submission } from "./payloads.js";
import { deleteLessonId } from "./reports.js";
import { readRequestForm } from "./request-form.js";

type Ack = ReceiverEvent["ack"];

/** Reads a task once, however often it is asked for. */
function loader({ tasks }: Context): (taskId: string) => Promise<Loaded | null> {
  let loaded: Promise<Loaded | null> | undefined;
  return (taskId) =>
    (loaded ??= tasks
      .get(taskId)
      .then((found) => found && { task: found.task, blobs: tasks.blobs(taskId), policy: tasks.policy }));
}

/** A button that is none of these, as from an older version, is acknowledged and no more. */
export async function receiveClick(context: Context, payload: Click, ack: Ack): Promise<void> {
  const { user, message, view, actions, trigger_id: trigger } = payload;
  const [action] = actions;
  const control = controlOf(action?.action_id ?? "");
  // A schedule's buttons are also on Home, which is a view as a modal is.
  if (view && !control) {
    await ack();
    const next = await modalAfterClick(payload, loader(context));
    if (next) await context.api.call("views.update", { view_id: view.id, hash: view.hash, view: next });
    return;
  }

  const channel = payload.channel?.id ?? null;
  const author = {
    user: user.id,
    channel,
    // A thread's first message is also in the channel, and is mostly clicked there with its thread closed.
    thread: message?.thread_ts === message?.ts ? null : (message?.thread_ts ?? null),
    responseUrl: payload.response_url,
  };
  const key = `click/${trigger}/${action?.action_ts}`;
  const queue = channel && message ? threadQueue(channel, message.thread_ts ?? message.ts) : key;
  const keep = (input: Input): Promise<void> => storeArrival(context, { key, queue, input });

  const click = readClick(action);
  if (click?.kind === "modal") {
    const loaded = await loader(context)(click.taskId);
    await ack();
    const personal = await speakingTo(context, user.id);
    const refusal = loaded
      ? await openModal(personal, click, loaded, user.id, trigger).catch((error: unknown) => {
          context.logger.error({ err: error, taskId: click.taskId }, "A modal could not be opened");
          return troubleMessage(null, personal.t);
        })
      : goneMessage(personal.t);
    if (refusal) await keep({ kind: "refused", author, message: refusal });
    return;
  }
  if (click) await keep({ kind: "intent", author, taskId: click.taskId, intent: click.event });
  else if (control && action?.value)
    await context.tasks.store.commit(
      arrival(context, { kind: "control", id: action.value, control, author }, key),
    );
  else if (action?.action_id === deleteLessonId && action.value && channel)
    await keep({ kind: "deleteLesson", author: { ...author, channel }, lesson: action.value });
  await ack();
}

/** A trigger lasts three seconds, so this cannot wait its turn in the inbox. Gives the reason if nothing opens. */
async function openModal(
  context: Context,
  click: ModalClick,
  loaded: Loaded,
  user: string,
  trigger: string,
): Promise<Message | null> {
  const { task } = loaded;
  const by = await context.people.identify(user, task.channel.id);
  if (!by.ok) return troubleMessage(by, context.t);
  const refusal =
    click.choice === "handOver" || click.holdId === null
      ? refuseUnlessDecider(task, by.value)
      : refuseChoice(task, click.holdId, click.choice, by.value);
  if (refusal) return refusalMessage(context, refusal, task);
  const opened = await context.api.call("views.open", {
    trigger_id: trigger,
    view: await modalFor(click, loaded, context.t),
  });
  return opened.ok ? null : troubleMessage(opened, context.t);
}

export async function receiveSubmission(
  context: Context,
  { user, view }: Submission,
  ack: Ack,
): Promise<void> {
  const key = `form/${view.id}`;
  const request = readRequestForm(view);
  if (request) {
    if (request.text === "")
      return ack({ response_action: "errors", errors: { request: catalogOfForm(view).help.formEmpty } });
    await storeArrival(context, { key, queue: key, input: request });
    return ack();
  }

  const load = loader(context);
  const submission = await readSubmission(view, load);
  if (!submission) return ack();
  if (submission.kind === "errors") return ack({ response_action: "errors", errors: submission.errors });
  if (submission.kind === "update") return ack({ response_action: "update", view: submission.view });

  const { taskId } = submission;
  const task = (await load(taskId))?.task;
  const author: Author = {
    user: user.id,
    channel: task?.channel.id ?? null,
    thread: task?.thread ?? null,
    responseUrl: null,
  };
  const queue = task?.thread ? threadQueue(task.channel.id, task.thread) : key;
  const intent: Intent =
    submission.kind === "event" ? submission.event : { type: "handOver", to: submission.to };
  await storeArrival(context, { key, queue, input: { kind: "intent", author, taskId, intent } });
  await ack();
}
