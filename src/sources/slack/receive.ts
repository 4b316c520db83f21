import type { ReceiverEvent } from "@slack/bolt";
import { Turns } from "../../runtime/turns.js";
import { threadQueue } from "../arrival.js";
import { type Context, speakingTo } from "../context.js";
import { receiveClick, receiveSubmission } from "./clicks.js";
import { type SlackArrival, storeArrival } from "./input.js";
import { contentOf, eventArrival, MessageEvent } from "./messages.js";
import { Click, Command, HomeOpened, Shortcut, Submission } from "./payloads.js";
import { requestForm } from "./request-form.js";

/** By the timestamp of a thread, its messages that are on their way into the inbox. */
const storing = new Turns();

/** Stores what matters and then acknowledges it. Before that there is one read and one commit at most. */
export async function receive(context: Context, { body, ack }: ReceiverEvent): Promise<void> {
  if (body.type === "block_actions") {
    const click = Click.safeParse(body).data;
    // A message takes a read before it is stored, and a click that Slack sent after it must not overtake it.
    if (click?.message?.thread_ts) await storing.take(click.message.thread_ts, async () => {});
    return click ? receiveClick(context, click, ack) : ack();
  }
  if (body.type === "view_submission") {
    const submission = Submission.safeParse(body).data;
    return submission ? receiveSubmission(context, submission, ack) : ack();
  }
  if (body.command !== undefined) {
    const command = Command.safeParse(body).data;
    return command ? receiveCommand(context, command, ack) : ack();
  }
  const store = async (): Promise<void> => {
    const arrival =
      body.type === "message_action" ? shortcutArrival(body) : await arrivalOf(context, body.event);
    if (arrival) await storeArrival(context, arrival);
  };
  const thread = threadOf(body.event);
  await (thread === undefined ? store() : storing.take(thread, store));
  await ack();
}

async function receiveCommand(context: Context, command: Command, ack: ReceiverEvent["ack"]): Promise<void> {
  const { user_id: user, channel_id: channel, response_url: responseUrl, trigger_id, text } = command;
  const author = { user, channel, thread: null, responseUrl };
  const input = { kind: "command", author, text } as const;
  await storeArrival(context, { key: `command/${trigger_id}`, queue: `${channel}/${user}`, input });
  await ack();
  // If the form does not open, the help that the inbox sends still says how to start.
  if (text.trim() !== "") return;
  const { t } = await speakingTo(context, user);
  await context.api.call("views.open", { trigger_id, view: requestForm(author, t) });
}

function threadOf(event: unknown): string | undefined {
  const posted = MessageEvent.safeParse(event).data;
  return (posted?.message ?? posted?.previous_message ?? posted)?.thread_ts;
}

function shortcutArrival(body: unknown): SlackArrival | null {
  const shortcut = Shortcut.safeParse(body).data;
  if (!shortcut) return null;
  const { message, response_url: responseUrl } = shortcut;
  const [user, channel] = [shortcut.user.id, shortcut.channel.id];
  const { ts, thread_ts: thread = ts } = message;
  const author = { user, channel, thread: thread === ts ? null : thread, responseUrl };
  const content = message.user === user ? contentOf(message) : null;
  return {
    key: `shortcut/${shortcut.trigger_id}`,
    queue: threadQueue(channel, thread),
    input: { kind: "shortcut", channel, thread, ts, author, content },
  };
}

async function arrivalOf(context: Context, event: unknown): Promise<SlackArrival | null> {
  const message = MessageEvent.safeParse(event).data;
  if (message) {
    const arrival = eventArrival(message, context.api.identity);
    return arrival && (await mayMatter(context, arrival)) ? arrival : null;
  }
  const home = HomeOpened.safeParse(event).data;
  if (!home) return null;
  const { user } = home;
  return { key: `home/${user}/${home.event_ts}`, queue: `home/${user}`, input: { kind: "home", user } };
}

/** Talk in a thread without a task can be dropped, since a task made later reads the whole thread. */
async function mayMatter({ api, tasks }: Context, { input }: SlackArrival): Promise<boolean> {
  if (!("ts" in input)) return true;
  const { botUser } = api.identity;
  // A thread that Tiller has just opened is not known as its task's yet.
  if (input.kind === "message" && (input.mentionsTiller || (input.rootAuthor ?? botUser) === botUser))
    return true;
  return (await tasks.idOfThread(input.channel, input.thread)) !== null;
}
