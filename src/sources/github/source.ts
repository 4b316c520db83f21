import { z } from "zod";
import {
  Feedback,
  type Following,
  maxFeedbackPerRound,
  type PullRequestSeen,
} from "../../core/branches/feedback.js";
import { decide } from "../../core/decide.js";
import { grantedRepositories } from "../../core/intake/repositories.js";
import { JobFault } from "../../core/kernel/fault.js";
import type { Task } from "../../core/task.js";
import { failedJobs } from "../../github/ci.js";
import type { GitHubClient } from "../../github/client.js";
import { newComments } from "../../github/comments.js";
import { readBranch, readPull } from "../../github/pull-requests.js";
import { taskKey } from "../../runtime/task-keys.js";
import type { Follower } from "../../runtime/tasks.js";
import { due } from "../../runtime/work.js";
import type { IndexChange } from "../../store/store.js";
import { threadQueue } from "../arrival.js";
import type { Context } from "../context.js";
import { enqueue } from "../entries.js";
import { applyToTask } from "../handling.js";
import type { Source } from "../source.js";

const Input = z.object({
  kind: z.literal("pullRequestSeen"),
  taskId: z.string(),
  seen: z.object({
    number: z.number(),
    state: z.enum(["open", "closed", "merged"]),
    head: z.string(),
    pushed: z.string(),
    feedback: z.array(Feedback),
  }),
});
type Seen = Omit<PullRequestSeen, "type">;

/** Null for a repository that is not on GitHub, or is no longer set up. */
type Clients = (repository: string) => GitHubClient | null;

const pollDue = (taskId: string, atMs: number | null): IndexChange =>
  due("upkeep", `pullRequest/${taskId}`, atMs);

/** Polling begins with the commit that records the push, and the poll itself ends it. */
export const gitHubFollower: Follower = (before, after, _facts, atMs) =>
  after.git.following && after.git.following.untilMs !== before?.git.following?.untilMs
    ? [pollDue(after.id, atMs)]
    : [];

/** Tiller has no public address for webhooks, so it asks GitHub about each pull request that it follows. */
export function gitHubSource(context: Context, clients: Clients): Source<z.infer<typeof Input>> {
  return {
    name: "github",
    input: Input,
    handle: (handling, { taskId, seen }) =>
      applyToTask(handling, taskId, { type: "pullRequestSeen", ...seen }),
    handlers: { pullRequest: (taskId) => poll(context, clients, taskId) },
  };
}

/** A poll keeps no cursor. What has been taken in is in the task, so whatever a crash drops is found again. */
async function poll(context: Context, clients: Clients, taskId: string): Promise<void> {
  const { store, now, policy } = context.tasks;
  const { task, version = 0 } = (await context.tasks.get(taskId)) ?? {};
  const following = task?.git.following;
  if (!task || !following) {
    await store.commit({
      records: [{ op: "check", key: taskKey(taskId), version }],
      indexes: [pollDue(taskId, null)],
    });
    return;
  }
  const repository = task.base?.repository ?? "";
  const github = grantedRepositories(task, policy).includes(repository) ? clients(repository) : null;
  const seen = await look(context, github, task, following);
  // Most polls find nothing new, and those write nothing but their next time.
  if (decide(task, { type: "pullRequestSeen", ...seen, atMs: now() }, policy).ok) {
    const arrival = {
      key: `github/${taskId}/${task.createdAtMs}/${version}`,
      queue: threadQueue(task.channel.id, task.thread ?? ""),
      input: { kind: "pullRequestSeen", taskId, seen },
    };
    await enqueue(store, "github", arrival, now());
  }
  await store.commit({ indexes: [pollDue(taskId, now() + policy.limits.pollSeconds * 1000)] });
}

/** What cannot be read counts as unchanged, so a missing permission for CI does not hold back comments. */
async function look(
  { logger }: Context,
  github: GitHubClient | null,
  task: Task,
  following: Following,
): Promise<Seen> {
  const { number, seen } = following;
  const pushed = task.git.pushed?.commit ?? "";
  const nothingNew: Seen = { number, state: "open", head: pushed, pushed, feedback: [] };
  const unread = (error: unknown): null => {
    if (!(error instanceof JobFault)) throw error;
    logger.warn({ taskId: task.id, number, cause: error.message }, "A pull request could not be read");
    return null;
  };
  const pull = github && (await readPull(github, number).catch(unread));
  if (!github || !pull) return nothingNew;
  if (pull.state !== "open") return { ...nothingNew, state: pull.state };

  const limit = maxFeedbackPerRound;
  const comments = await newComments(github, number, seen).catch(unread);
  // A pull request's own idea of its head can lag behind a push.
  const head = (await readBranch(github, pull.branch).catch(unread))?.head ?? pushed;
  const readFailures = async (): Promise<Feedback[]> => {
    const base = (await readBranch(github, pull.against))?.head ?? null;
    return failedJobs(github, { commit: head, base, seen, limit });
  };
  const failures = head === pushed ? await readFailures().catch(unread) : null;
  return { ...nothingNew, head, feedback: [...(comments ?? []), ...(failures ?? [])].slice(0, limit) };
}
