import { isWaitedOn } from "../../core/hold.js";
import type { Task } from "../../core/task.js";
import type { Follower } from "../../runtime/tasks.js";
import { statusContent } from "../cards/status.js";
import { sendDue, unpostedHolds } from "./record.js";

export const progressEveryMs = 1000;
/** Due work is taken oldest first, so backdating a hold by this much puts it before any queued progress. */
const holdLeadMs = 60 * 60_000;

/** Makes the sender due when a change to a task is one that its thread shows. */
export const slackFollower: Follower = (before, after, facts, atMs) => {
  const isNews = !before || news(before) !== news(after);
  if (!isNews && !mayShowProgress(before, after)) return [];
  // Progress is shown once a second at most, so the changes of one second share a run of the sender.
  const showAtMs = isNews ? atMs : Math.ceil(atMs / progressEveryMs) * progressEveryMs;
  const send = sendDue(after.id, after.holds.some(isWaitedOn) ? atMs - holdLeadMs : showAtMs);
  const opened = facts.some(({ type }) => type === "holdOpened");
  return opened ? [send, { index: unpostedHolds, member: after.id, score: atMs }] : [send];
};

function news(task: Task): string {
  const holds = task.holds.map(({ id, subject, choices }) => [id, subject, choices]);
  return JSON.stringify([
    task.phase.name,
    task.posts.length,
    holds,
    task.requester,
    task.paused,
    task.thread,
  ]);
}

/** While work is under way nearly every second brings some, so the sender is left to find out. */
function mayShowProgress(before: Task, after: Task): boolean {
  const status = (task: Task): string => JSON.stringify(statusContent(task));
  return before.effects.length > 0 || status(before) !== status(after);
}
