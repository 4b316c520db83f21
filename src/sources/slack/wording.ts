import type { Task } from "../../core/task.js";
import type { Message } from "../../slack/cards/card.js";
import { bullet, headed, type Line, line, richText } from "../../slack/cards/lines.js";
import type { Catalog } from "../../text/en/index.js";
import { detailedNote } from "../replies.js";
import type { Intent } from "./input.js";

export function waysToStart(t: Catalog): Line[] {
  return t.help.waysToStart.map((way) => bullet(way));
}

export function helpMessage(t: Catalog): Message {
  const { summary, start, otherCommands, commands } = t.help;
  const passages = [
    [line(summary)],
    headed(start, waysToStart(t)),
    headed(
      otherCommands,
      commands.map((command) => bullet(command)),
    ),
  ];
  return { text: summary, blocks: passages.flatMap(richText) };
}

/** What came of a click on the direct message about a lost thread. */
export function receiptMessage(click: Intent["type"], { id, title }: Task, t: Catalog): Message | null {
  if (click === "resumed") return detailedNote(t.replies.resumed, t.replies.resumedDetail({ title }), t);
  if (click !== "cancelled") return null;
  return detailedNote(
    t.replies.cancelled,
    t.replies.cancelledDetail({ title, command: `tiller export ${id}` }),
    t,
  );
}
