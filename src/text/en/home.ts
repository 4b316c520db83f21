import { type Inline, rich, type Span } from "../rich.js";
import { anyOf } from "./grammar.js";

/** A person's tasks, on App Home and in `/tiller list`. */
export const home = {
  title: "Your tasks",
  membersOnly: "Only full members of this workspace can use Tiller.",
  waiting: "Waiting for you",
  noneWaiting: "Nothing needs you.",
  running: "Running",
  noneRunning: "Nothing is running.",
  finished: "Recently finished",
  noneFinished: "Nothing yet.",
  more: ({ count }: { count: number }): string => `And ${count} more.`,
  /** After a task that waits for an action's own approvers. */
  approvers: ({ approvers }: { approvers: Inline[] }): Span[] => rich` ${anyOf(approvers)} can approve it.`,
  untitled: "Task",
  /** `channel` is empty for a direct message. */
  task: ({
    link,
    channel,
    state,
    spent,
  }: {
    link: Inline;
    channel: string;
    state: string;
    spent: string;
  }): Span[] => rich`${link}${channel && ` in #${channel}`}\n${state}. Spent ${spent}.`,
};
