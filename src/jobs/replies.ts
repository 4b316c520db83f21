import { holdsOf } from "../core/kernel/waiting.js";
import { outputs } from "../core/model-outputs.js";
import { readText } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { recentTalk, type Standing, standingOf } from "./inputs/standing.js";

const recentTalkLength = 2500;

interface RepliesInput {
  replies: { by: string; edited: boolean; text: string }[];
  /** Those on an open card. */
  questions: string[];
  recentTalk: string;
  state: Standing;
}

async function repliesInput(context: JobContext, count: number): Promise<RepliesInput> {
  const { task, blobs } = context;
  return {
    replies: await Promise.all(
      task.unread
        .slice(0, count)
        .map(async ({ by, edited, text }) => ({ by, edited, text: await readText(blobs, text) })),
    ),
    questions: holdsOf(task, "questions").flatMap(({ subject }) => subject.questions.map(({ text }) => text)),
    recentTalk: await recentTalk(context, recentTalkLength),
    state: await standingOf(context),
  };
}

/** Looks for changes in a burst of deciders' replies that do not mention Tiller. */
export const repliesJob: ModelJob<"replies"> = {
  role: "reply-reader",
  input: (context, { count }) => repliesInput(context, count),
  answer: asJson(outputs.replies),
};
