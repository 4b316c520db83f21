import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { readText } from "../store/read-blobs.js";
import { cited } from "./citations.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { conversationInput, type ConversationInput } from "./inputs/conversation.js";
import { recentTalk, type Standing, standingOf } from "./inputs/standing.js";
import { type Earlier, earlierInput } from "./inputs/task.js";

const recentTalkLength = 6000;

interface MentionInput extends ConversationInput {
  message: { decides: boolean; text: string };
  recentTalk: string;
  earlier: Earlier;
  state: Standing;
}

async function mentionInput(context: JobContext): Promise<MentionInput> {
  const { decides, text } = sure(context.task.unread[0], "a mention");
  return {
    ...(await conversationInput(context)),
    message: { decides, text: await readText(context.blobs, text) },
    recentTalk: await recentTalk(context, recentTalkLength),
    earlier: await earlierInput(context),
    state: await standingOf(context),
  };
}

/** Reads a mention as a question, a courtesy or a change, and answers a question that needs no look around. */
export const mentionJob: ModelJob<"mention"> = {
  role: "navigator-mention",
  input: mentionInput,
  answer: asJson(outputs.reading, async (reading, context) => {
    const { text, citations } = await cited(context, reading.reply);
    return { ...reading, reply: text, citations };
  }),
};
