import { approves, type Choice, type Hold } from "../hold.js";
import { type Decision, post } from "../kernel/decision.js";
import type { Person } from "../kernel/person.js";
import { isClickDue } from "../kernel/waiting.js";
import { cannotRead } from "./unread.js";

/**
 * A click that approves or accepts waits until what deciders wrote before it has been read, since
 * that may change the very thing that it approves. True if this click now waits on its hold.
 */
export function holdBackClick({ task }: Decision, hold: Hold, choice: Choice, by: Person): boolean {
  const behind = task.unread.filter(({ decides }) => decides).map(({ id }) => id);
  if (!approves(choice.name) || behind.length === 0) return false;
  const earlier = hold.click;
  if (earlier?.warned && behind.every((id) => earlier.behind.includes(id))) return false;
  hold.click = { choice, by, behind, warned: false };
  return true;
}

/** Tells whoever clicked that the replies cannot be read, after which a second click goes ahead. */
export function advanceWaitingClicks(d: Decision): void {
  for (const hold of d.task.holds) {
    const { click } = hold;
    if (!click || click.warned || isClickDue(d.task, hold) || !cannotRead(d.task)) continue;
    click.warned = true;
    post(d, { kind: "repliesUnread", holdId: hold.id, by: click.by.id });
  }
}
