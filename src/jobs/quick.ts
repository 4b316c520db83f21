import { readText } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asText, type ModelJob } from "./definition.js";
import { imagesOf, threadInput, type ThreadInput } from "./inputs/files.js";

async function quickInput(context: JobContext): Promise<{ thread: ThreadInput; quickAnswer: string }> {
  return {
    thread: await threadInput(context, Infinity),
    quickAnswer: await readText(context.blobs, context.task.quickAnswer),
  };
}

/** Answers a request that needs no task. */
export const quickJob: ModelJob<"quick"> = {
  role: "quick",
  input: quickInput,
  answer: asText,
  images: imagesOf,
};
