import type { Task } from "../core/task.js";
import type { Memory } from "../jobs/context.js";
import { figuresOf } from "../reports/figures.js";
import type { Follower } from "../runtime/tasks.js";
import type { Handlers } from "../runtime/work.js";
import type { Commit } from "../store/store.js";
import { recall } from "../memory/cache.js";
import { listFailures } from "../memory/failures.js";
import { forget, learnFollower, learnHandler } from "../memory/learn.js";
import { deleteLesson, listLessons } from "../memory/lessons.js";
import type { Failure, Insight } from "../memory/memory.js";
import { lessonFinder, type LessonSources } from "../memory/relevant.js";
import { readStats, type Stats } from "../memory/stats.js";

export interface OpenInsight extends Insight, Memory {
  handlers: Handlers;
  follower: Follower;
  totals(): Promise<Stats>;
  /** Of every channel, newest first. */
  allFailures(limit: number): Promise<Failure[]>;
  /** Commit it with the task's deletion. It names versions, so ask again for each try. */
  forget(task: Task): Promise<Commit>;
}

/** Opening touches nothing, and only `handlers` and `deleteLesson` write. */
export function openInsight(options: LessonSources): OpenInsight {
  const { store } = options;
  return {
    handlers: { learn: learnHandler(store) },
    follower: learnFollower,
    totals: () => readStats(store, null),
    stats: async (channel, t) => figuresOf(await readStats(store, channel), t),
    lessons: (channel, limit) => listLessons(store, channel, limit),
    deleteLesson: (channel, id) => deleteLesson(store, channel, id),
    relevantLessons: lessonFinder(options),
    failures: (channel, limit) => listFailures(store, channel, limit),
    allFailures: (limit) => listFailures(store, null, limit),
    recall: (task, cacheKey, blobs) => recall(store, task, cacheKey, blobs),
    forget: (task) => forget(store, task),
  };
}
