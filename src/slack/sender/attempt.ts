import type { Logger } from "pino";
import type { Task } from "../../core/task.js";
import type { Tasks } from "../../runtime/tasks.js";
import { sentence, type Text } from "../../text/sentence.js";
import type { Failure, SlackApi } from "../api.js";
import type { SentRecord } from "./record.js";

/** One attempt to bring a task's thread up to date. */
export interface SendAttempt {
  api: SlackApi;
  tasks: Tasks;
  logger: Logger;
  task: Task;
  record: SentRecord;
}

/** Why an attempt has to stop: it must wait, or the thread is lost. */
export type Stop = { kind: "wait"; untilMs: number } | { kind: "lost"; cause: Text };

/** Slack's errors that mean that nothing can be posted in the thread any more. */
const lossCauses = new Map([
  ["is_archived", sentence("sender.archived")],
  ["is_inactive", sentence("sender.archived")],
  ["channel_not_found", sentence("sender.removed")],
  ["not_in_channel", sentence("sender.removed")],
  ["thread_not_found", sentence("sender.threadDeleted")],
  ["invalid_thread_ts", sentence("sender.threadDeleted")],
  ["cannot_reply_to_message", sentence("sender.threadDeleted")],
  ["restricted_action", sentence("sender.barred")],
  ["restricted_action_read_only_channel", sentence("sender.barred")],
  ["restricted_action_non_threadable_channel", sentence("sender.barred")],
  ["restricted_action_thread_locked", sentence("sender.threadLocked")],
]);

/** These are no fault of the card: it is sent once the operator has put the token right. */
const tokenErrors = new Set([
  "invalid_auth",
  "not_authed",
  "token_revoked",
  "token_expired",
  "account_inactive",
]);
const longestWaitMs = 60_000;

export function wait({ tasks }: SendAttempt, forMs: number): Stop {
  return { kind: "wait", untilMs: tasks.now() + forMs };
}

/** Null when Slack refused only this call, and will refuse it again. */
export async function stopFor(attempt: SendAttempt, failure: Failure): Promise<Stop | null> {
  if (failure.kind === "limited") return wait(attempt, failure.retryAfterMs);
  if (failure.kind === "unknown") {
    await attempt.record.note((sent) => void (sent.failures += 1));
    return wait(attempt, Math.min(125 * 2 ** attempt.record.value.failures, longestWaitMs));
  }
  if (tokenErrors.has(failure.error)) {
    attempt.logger.error({ error: failure.error }, "Slack refuses SLACK_BOT_TOKEN: replace it and restart");
    return wait(attempt, longestWaitMs);
  }
  const cause = lossCauses.get(failure.error);
  return cause === undefined ? null : { kind: "lost", cause };
}
