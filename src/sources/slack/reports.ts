import type { KnownBlock } from "@slack/types";
import type { Failure, Figure, Lesson } from "../../memory/memory.js";
import type { Identity } from "../../slack/api.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, bullet, line, quote, richText } from "../../slack/cards/lines.js";
import { plain, shortened } from "../../slack/cards/text.js";
import { note } from "../replies.js";
import { threadLink } from "./home.js";

export const deleteLessonId = "delete_lesson";

export function statsMessage(figures: Figure[]): Message {
  if (figures.length === 0) return note("No task has run in this channel yet.");
  const text = "How this channel's tasks have gone";
  return {
    text,
    blocks: richText([
      line(bold(text)),
      ...figures.map(({ label, value }) => bullet(bold(`${label}: `), value)),
    ]),
  };
}

export function lessonsMessage(lessons: Lesson[]): Message {
  if (lessons.length === 0) return note("Tiller has learnt no lessons in this channel yet.");
  const text = "The newest lessons from this channel";
  const rows = lessons.map(
    (lesson): KnownBlock => ({
      type: "section",
      text: plain(lesson.text, 600),
      accessory: { type: "button", action_id: deleteLessonId, text: plain("Delete"), value: lesson.id },
    }),
  );
  return { text, blocks: [...richText([line(bold(text))]), ...rows] };
}

export function failuresMessage(failures: Failure[], channel: string, identity: Identity): Message {
  if (failures.length === 0) return note("Nothing has failed in this channel.");
  const text = "The newest failures in this channel";
  const rows = failures.flatMap(({ taskId, title, thread, step, diagnosis }) => [
    line(
      threadLink(identity, channel, thread, title),
      step === null ? "" : `, at “${shortened(step, 80)}”`,
      ` (${taskId})`,
    ),
    quote(shortened(diagnosis, 300)),
  ]);
  return { text, blocks: richText([line(bold(text)), ...rows]) };
}
