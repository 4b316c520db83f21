import type { CodeJob } from "./definition.js";
import { withPastedPages } from "./pasted-links.js";

/** Copies the thread, its files and the pages that it links to into the task. */
export const readJob: CodeJob<"read"> = {
  run: async (context, _job, signal) =>
    withPastedPages(context, await context.readThread(context.task, context.blobs, signal), signal),
};
