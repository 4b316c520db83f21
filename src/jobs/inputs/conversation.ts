import { readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";

const exchangeLength = 6000;

/** Tiller's own messages are no part of the thread's text, so its earlier answers are given apart. */
export interface ConversationInput {
  conversation: { question: string; answer: string }[];
  /** The last answer to the task's own request, or "". */
  quickAnswer: string;
}

export async function conversationInput({ task, blobs }: JobContext): Promise<ConversationInput> {
  const opening = (text: string): string => text.slice(0, exchangeLength).toWellFormed();
  return {
    conversation: await Promise.all(
      task.exchanges.map(async ({ question, answer }, i) => {
        const text = await readText(blobs, answer);
        return {
          question: opening(await readText(blobs, question)),
          // "Make that shorter" needs all of the newest answer.
          answer: i === task.exchanges.length - 1 ? text : opening(text),
        };
      }),
    ),
    quickAnswer: await readText(blobs, task.quickAnswer),
  };
}
