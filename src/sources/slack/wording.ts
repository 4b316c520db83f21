import type { Task } from "../../core/task.js";
import { describeFailure, type Failure } from "../../slack/api.js";
import type { Message } from "../../slack/cards/card.js";
import {
  bold,
  bullet,
  code,
  type Inline,
  type Line,
  line,
  quote,
  richText,
} from "../../slack/cards/lines.js";
import type { Intent } from "./input.js";

export interface Reply extends Message {
  /** It takes the place of the message that was clicked, buttons and all. */
  replaces?: boolean;
}

/** `text` is also the notification, so it is always Tiller's own words. */
export function note(text: string, ...more: Inline[]): Message {
  return { text, blocks: richText([line(text, ...more)]) };
}

export const waysIn: Line[] = [
  bullet(code("/tiller <request>"), " starts a task in a new thread."),
  bullet(code("@Tiller"), " in a thread takes up that thread. So does ", code("/tiller <link to it>"), "."),
  bullet("A direct message works too, as does ", bold("Start a Tiller task"), " in any message's menu."),
];

export function helpMessage(): Message {
  const text =
    "Tiller turns a request into a reviewed document or a tested code change, and asks you before each stage.";
  const commands = [
    line(bold("Other commands")),
    bullet(code("/tiller list"), " shows your tasks."),
    bullet(code("/tiller stats"), " shows how this channel's tasks have gone."),
    bullet(code("/tiller lessons"), " shows what Tiller has learnt here, and lets you delete it."),
    bullet(code("/tiller failures"), " shows what got stuck here, and why."),
    bullet(code("/tiller help"), " shows this."),
  ];
  return {
    text,
    blocks: [[line(text)], [line(bold("Start a task")), ...waysIn], commands].flatMap(richText),
  };
}

export function inviteMessage(): Message {
  return note(
    "Tiller is not in this conversation, so it cannot work here.",
    " In a channel, type ",
    code("/invite @Tiller"),
    " and ask again. Or send Tiller a direct message.",
  );
}

export function troubleMessage(failure: Failure | null): Message {
  const cause = failure ? describeFailure(failure) : "it met an internal error, which is in its log";
  return note("Tiller could not act on that, and nothing has changed. Please try again.", ` (${cause}.)`);
}

export function goneMessage(): Message {
  return note("That task has been deleted.");
}

/** What came of a click on the direct message about a lost thread. */
export function receiptMessage(click: Intent["type"], { id, title }: Task): Message | null {
  const which = [" “", bold(title), "”"];
  if (click === "resumed")
    return note(
      "The task is resumed.",
      " Tiller will tell you if it still cannot post in the thread of",
      ...which,
      ".",
    );
  if (click !== "cancelled") return null;
  return note(
    "The task is cancelled.",
    " Whoever runs Tiller can still get the work on",
    ...which,
    " with ",
    code(`tiller export ${id}`),
    ".",
  );
}

const longestEcho = 8000;

/** A command leaves no message behind, so one that is refused is handed back. */
export function withRequest(message: Message, request: string): Message {
  if (request.length > longestEcho) return message;
  return { ...message, blocks: [...message.blocks, ...richText([line("You asked:"), quote(request)])] };
}
