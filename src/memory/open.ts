import type { Memory } from "../jobs/context.js";
import type { Follower } from "../runtime/tasks.js";
import type { Handlers } from "../runtime/work.js";
import { recall } from "./cache.js";
import { learnFollower, learnHandler } from "./learn.js";
import { lessonFinder, type LessonSources } from "./relevant.js";

/** What jobs can recall, and the due work that learns from each task. Only that work writes. */
export function openMemory(options: LessonSources): Memory & { handlers: Handlers; follower: Follower } {
  const { store } = options;
  return {
    handlers: { learn: learnHandler(store) },
    follower: learnFollower,
    ...lessonFinder(options),
    recall: (task, cacheKey, blobs) => recall(store, task, cacheKey, blobs),
  };
}
