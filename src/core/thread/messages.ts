import { regainThread } from "../control.js";
import type { PersonEvent } from "../events.js";
import type { ThreadMessage } from "../hold.js";
import { type Decision, ignored, type Refusal, storeBlob } from "../kernel/decision.js";
import { holdsOf, mayDecide } from "../kernel/waiting.js";
import type { Task } from "../task.js";
import { addReply, changeReply, discussed } from "./discussion.js";
import { addUnread, removeUnread } from "./unread.js";

type EventOf<T> = Extract<PersonEvent, { type: T }>;

/** Text is an answer, a mention or other talk. It is never a decision. */
export function said(d: Decision, event: EventOf<"said">): Refusal | void {
  const { task } = d;
  const { messageId: id, by, mentionsTiller, files } = event;
  const asking = holdsOf(task, "questions").length > 0;
  if (by.standing === "bot") return ignored;
  if (by.standing !== "member") return asking || mentionsTiller ? { reason: "notMember" } : ignored;
  // A message comes a second time only as a repeat, or because a mention was edited into it.
  const known = knownMessage(task, id);
  if (known && (known.mentionsTiller || !mentionsTiller)) return ignored;

  const decides = mayDecide(task, by);
  const isOpen = task.phase.name !== "ended";
  const hasWords = !event.onlyFiles && event.text.trim() !== "";
  const onlyFiles = decides && isOpen && !hasWords && files.length > 0;
  const mustBeRead = mentionsTiller || (decides && isOpen && hasWords) || onlyFiles;
  // A slash command cannot carry files, so people add them, and their afterthoughts, just after it.
  const addsMaterial = task.phase.name === "intake" || (files.length > 0 && isOpen);
  if (!mustBeRead && !addsMaterial && !asking) return ignored;
  if (addsMaterial || (mustBeRead && !asking)) task.reread = true;
  // A mention shows that the thread can be reached again.
  if (mentionsTiller) regainThread(d);
  if (!mustBeRead && !asking) return;

  const text = storeBlob(d, event.text);
  const message = { id, by: by.id, decides, mentionsTiller, text, files, onlyFiles, edited: false };
  return addReply(d, message) ?? (mustBeRead ? addUnread(d, message) : undefined);
}

/** An edit by someone who decides is read like a new reply, whatever was made of the message before. */
export function messageChanged(d: Decision, event: EventOf<"messageChanged">): Refusal | void {
  const { task } = d;
  const { messageId: id, author } = event;
  const known = knownMessage(task, id);
  if (event.text === null) {
    if (!known) return ignored;
    changeReply(d, id, null);
    return removeUnread(d, id);
  }
  const decides = author !== null && mayDecide(task, author);
  const mustBeRead = task.unread.some((other) => other.id === id) || (decides && task.phase.name !== "ended");
  const before = known ?? (author && { id, by: author.id, decides, mentionsTiller: false, files: [] });
  if (!before || (!known && !mustBeRead)) return ignored;

  const message = {
    ...before,
    decides: before.decides || decides,
    text: storeBlob(d, event.text),
    onlyFiles: false,
    edited: true,
  };
  changeReply(d, id, message);
  if (!mustBeRead) return;
  task.reread = true;
  return addUnread(d, message);
}

/** The message, if the task still holds it. */
export function knownMessage(task: Task, id: string): ThreadMessage | undefined {
  return [...task.unread, ...discussed(task)].find((message) => message.id === id);
}
