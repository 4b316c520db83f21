import type { CodeJob } from "./definition.js";

/** Copies the thread and its files into the task. */
export const readJob: CodeJob<"read"> = {
  run: ({ readThread, task, blobs }, _job, signal) => readThread(task, blobs, signal),
};
