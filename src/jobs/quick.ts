import { Overview } from "../core/browsed.js";
import { mayRunCommands } from "../core/answer/named-commit.js";
import type { Place } from "../core/branches/place.js";
import type { CitedText } from "../core/evidence/citation.js";
import type { Job } from "../core/jobs.js";
import { named } from "../core/policy.js";
import type { Parsed } from "../models/parse-answer.js";
import { readText } from "../store/read-blobs.js";
import { repositoryInView } from "./inputs/repository-in-view.js";
import { cited } from "./citations.js";
import type { JobContext } from "./context.js";
import type { ModelJob, Reply } from "./definition.js";
import { conversationInput, type ConversationInput } from "./inputs/conversation.js";
import { changedPaths, imagesOf, threadInput, type ThreadInput } from "./inputs/files.js";
import { workspaceInput, type WorkspaceInput } from "./inputs/task.js";
import { grantedRepositories } from "../core/intake/repositories.js";
import { recentTalk } from "./inputs/standing.js";

/** Of each attached file. The role reads on, or computes, where it needs more. */
const openingLength = 6000;
const maxMadeFiles = 50;

interface AnswerInput extends ConversationInput, WorkspaceInput {
  thread: ThreadInput;
  repositories: string[];
  /** The one that the tools see, or "". */
  repositoryInView: string;
  /** The commit that the tools see, or "" for the head of the base branch. */
  commit: string;
  /** Set if the question named that commit. */
  place: (Place & Overview) | null;
  mayRun: boolean;
  /** The files that the task has written or changed. */
  made: string[];
}

async function answerInput(context: JobContext, job: Job): Promise<AnswerInput> {
  const { task, policy, blobs } = context;
  const inView = await repositoryInView(context, job);
  // A repository's own choice of sandbox holds before any task has taken it on.
  const sandbox = named(policy.repositories, inView ?? "")?.sandbox ?? task.sandbox;
  const asked = context.browsed?.named;
  const thread = await threadInput(context, openingLength);
  // Digests are written only for a request. Where a later question finds one missing, the thread's end stands in.
  const end = await recentTalk(context, openingLength);
  return {
    ...(await conversationInput(context)),
    ...(await workspaceInput({ ...context, task: { ...task, sandbox } })),
    thread: { ...thread, digests: [...new Set(thread.digests.map((digest) => digest || end))] },
    repositories: grantedRepositories(task, policy),
    repositoryInView: inView ?? "",
    commit: (task.git.start ?? task.base)?.commit.slice(0, 12) ?? "",
    place: asked ? { ...asked.place, ...(await blobs.read(asked.overview, Overview)) } : null,
    mayRun: mayRunCommands(task, job),
    made: (await changedPaths(context, null, task.set.tree)).slice(0, maxMadeFiles),
  };
}

async function withCitations(context: JobContext, _job: Job, { text }: Reply): Promise<Parsed<CitedText>> {
  return { ok: true, value: await cited(context, text) };
}

/** Answers a request that needs no task, but takes reading or computing. */
export const quickJob: ModelJob<"quick"> = {
  role: "quick",
  input: answerInput,
  answer: withCitations,
  images: imagesOf,
};

/** Does the same for a question by mention, which takes the request's place in the prompt. */
export const answerJob: ModelJob<"answer"> = {
  role: "quick",
  input: async (context, job) => ({
    ...(await answerInput(context, job)),
    requests: await Promise.all(
      [...context.task.requests, job.question].map((ref) => readText(context.blobs, ref)),
    ),
  }),
  answer: withCitations,
  images: imagesOf,
};
