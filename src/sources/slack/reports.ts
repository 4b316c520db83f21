import type { KnownBlock } from "@slack/types";
import type { Failure, Figure, Lesson } from "../../memory/memory.js";
import type { Identity } from "../../slack/api.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, bullet, line, quote, richText } from "../../slack/cards/lines.js";
import { plain, shortened } from "../../slack/cards/text.js";
import { threadLink } from "../../slack/cards/thread-link.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import { note } from "../replies.js";

export const deleteLessonId = "delete_lesson";

export function statsMessage(figures: Figure[], t: Catalog): Message {
  if (figures.length === 0) return note(t.replies.noStats);
  const text = t.replies.stats;
  return {
    text,
    blocks: richText([line(bold(text)), ...figures.map((figure) => bullet(t.replies.figure(figure)))]),
  };
}

export function lessonsMessage(lessons: Lesson[], t: Catalog): Message {
  if (lessons.length === 0) return note(t.replies.noLessons);
  const text = t.replies.lessons;
  const rows = lessons.map(
    (lesson): KnownBlock => ({
      type: "section",
      text: plain(say(lesson.text, t), 600),
      accessory: {
        type: "button",
        action_id: deleteLessonId,
        text: plain(t.replies.deleteLesson),
        value: lesson.id,
      },
    }),
  );
  return { text, blocks: [...richText([line(bold(text))]), ...rows] };
}

export function failuresMessage(
  failures: Failure[],
  channel: string,
  identity: Identity,
  t: Catalog,
): Message {
  if (failures.length === 0) return note(t.replies.noFailures);
  const text = t.replies.failures;
  const rows = failures.flatMap(({ taskId, title, thread, step, diagnosis }) => [
    line(
      t.replies.failure({
        task: threadLink(identity, channel, thread, title, t),
        step: step && shortened(step, 80),
        id: taskId,
      }),
    ),
    quote(shortened(say(diagnosis, t), 300)),
  ]);
  return { text, blocks: richText([line(bold(text)), ...rows]) };
}
