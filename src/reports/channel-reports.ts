import { listFailures } from "../memory/failures.js";
import { deleteLesson, listLessons } from "../memory/lessons.js";
import type { ChannelReports } from "../memory/memory.js";
import { readStats } from "../memory/stats.js";
import type { Store } from "../store/store.js";
import { figuresOf } from "./figures.js";

export function channelReports(store: Store): ChannelReports {
  return {
    stats: async (channel, t) => figuresOf(await readStats(store, channel), t),
    lessons: (channel, limit) => listLessons(store, channel, limit),
    deleteLesson: (channel, id) => deleteLesson(store, channel, id),
    failures: (channel, limit) => listFailures(store, channel, limit),
  };
}
