import { isWaitedOn } from "../../core/hold.js";
import type { Task } from "../../core/task.js";
import type { Follower } from "../../runtime/tasks.js";
import { statusContent } from "../cards/status.js";
import { sendDue, unpostedHolds } from "./record.js";

/** Due work is taken oldest first, so backdating a hold by this much puts it before any queued progress. */
const holdLeadMs = 60 * 60_000;

/** Makes the sender due when a change to a task is one that its thread shows. */
export const slackFollower: Follower = (before, after, facts, atMs) => {
  if (before && appearance(before) === appearance(after)) return [];
  const send = sendDue(after.id, after.holds.some(isWaitedOn) ? atMs - holdLeadMs : atMs);
  const opened = facts.some(({ type }) => type === "holdOpened");
  return opened ? [send, { index: unpostedHolds, member: after.id, score: atMs }] : [send];
};

function appearance(task: Task): string {
  const holds = task.holds.map(({ id, subject, choices }) => [id, subject, choices]);
  return JSON.stringify([
    statusContent(task),
    task.posts.length,
    holds,
    task.requester,
    task.paused,
    task.thread,
  ]);
}
