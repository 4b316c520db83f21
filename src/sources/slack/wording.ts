import type { Task } from "../../core/task.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, bullet, code, type Line, line, richText } from "../../slack/cards/lines.js";
import { note } from "../replies.js";
import type { Intent } from "./input.js";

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
