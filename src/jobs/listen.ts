import type { AskedQuestion } from "../core/hold.js";
import { sure } from "../core/kernel/decision.js";
import { holdsOf } from "../core/kernel/waiting.js";
import { outputs } from "../core/model-outputs.js";
import { hasOnlyUnreadableFiles } from "../core/thread/discussion.js";
import { readText } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";

interface ListenInput {
  questions: AskedQuestion[];
  replies: {
    by: string;
    decides: boolean;
    mentionsTiller: boolean;
    isNew: boolean;
    files: number;
    unreadable: boolean;
    text: string;
  }[];
}

async function listenInput({ task, blobs }: JobContext, holdId: number): Promise<ListenInput> {
  const { questions, replies, read } = sure(
    holdsOf(task, "questions").find(({ id }) => id === holdId),
    "a discussion",
  ).subject;
  return {
    questions,
    replies: await Promise.all(
      replies.map(async (reply) => ({
        by: reply.by,
        decides: reply.decides,
        mentionsTiller: reply.mentionsTiller,
        isNew: !read.includes(reply.id),
        files: reply.files.length,
        unreadable: hasOnlyUnreadableFiles(task, reply),
        text: await readText(blobs, reply.text),
      })),
    ),
  };
}

/** Finds the answers to Tiller's questions in the replies. */
export const listenJob: ModelJob<"listen"> = {
  role: "navigator-listen",
  input: (context, { holdId }) => listenInput(context, holdId),
  answer: asJson(outputs.hearing),
  round: (_task, { revision }) => revision,
};
