import type { Logger } from "pino";
import type { Task } from "../../core/task.js";
import type { Tasks } from "../../runtime/tasks.js";
import type { Failure, SlackApi } from "../api.js";
import type { SentRecord } from "./record.js";

/** One attempt to bring a task's thread up to date. */
export interface Pass {
  api: SlackApi;
  tasks: Tasks;
  logger: Logger;
  task: Task;
  record: SentRecord;
}

/** Why a pass cannot go on. */
export type Obstacle = { kind: "wait"; untilMs: number } | { kind: "lost"; cause: string };

const removed = "Tiller is no longer in the channel";
const deleted = "The thread was deleted";
const barred = "Tiller may no longer post in the channel";

const lossCauses = new Map([
  ["is_archived", "The channel was archived"],
  ["is_inactive", "The channel was archived"],
  ["channel_not_found", removed],
  ["not_in_channel", removed],
  ["thread_not_found", deleted],
  ["invalid_thread_ts", deleted],
  ["cannot_reply_to_message", deleted],
  ["restricted_action", barred],
  ["restricted_action_read_only_channel", barred],
  ["restricted_action_non_threadable_channel", barred],
  ["restricted_action_thread_locked", "The thread was locked"],
]);
export const threadDeleted = `${deleted}.`;

/** These are no fault of the card: it is sent once the operator has put the token right. */
const tokenErrors = new Set([
  "invalid_auth",
  "not_authed",
  "token_revoked",
  "token_expired",
  "account_inactive",
]);
const longestWaitMs = 60_000;

export function wait({ tasks }: Pass, forMs: number): Obstacle {
  return { kind: "wait", untilMs: tasks.now() + forMs };
}

/** Null when Slack refused only this call, and will refuse it again. */
export async function obstacleOf(pass: Pass, failure: Failure): Promise<Obstacle | null> {
  if (failure.kind === "limited") return wait(pass, failure.retryAfterMs);
  if (failure.kind === "unknown") {
    await pass.record.note((sent) => void (sent.failures += 1));
    return wait(pass, Math.min(125 * 2 ** pass.record.value.failures, longestWaitMs));
  }
  if (tokenErrors.has(failure.error)) {
    pass.logger.error({ error: failure.error }, "Slack refuses SLACK_BOT_TOKEN: replace it and restart");
    return wait(pass, longestWaitMs);
  }
  const cause = lossCauses.get(failure.error);
  return cause === undefined ? null : { kind: "lost", cause: `${cause}.` };
}
