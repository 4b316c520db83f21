import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { Task } from "../core/task.js";
import type { Memory } from "../jobs/context.js";
import type { Embedder } from "../models/embedder.js";
import type { Store } from "../store/store.js";
import { catalogFor } from "../text/languages.js";
import { say } from "../text/sentence.js";
import { channelNamed, type KeptLesson, readLessons } from "./lessons.js";
import { lessonText } from "./notes.js";
import type { LessonSettings } from "./settings.js";
import { vectorSearch } from "./vector-search.js";
import { searchWords, termsOf } from "./word-search.js";

export interface LessonSources {
  store: Store;
  embedder: Embedder | null;
  settings: LessonSettings;
  logger: Logger;
  /** Asked at each use, since a channel can be made private. Without it no lesson is shared. */
  isPublic?: (channel: string) => Promise<boolean>;
}

/** The usual constant of reciprocal rank fusion. */
const rankDamping = 60;

export function lessonFinder(sources: LessonSources): Pick<Memory, "relevantLessons" | "embedding"> {
  const { embedder, settings, logger } = sources;
  const byMeaning = embedder && vectorSearch(embedder, settings.minSimilarity);
  const terms = new LRUCache<string, string[]>({ max: 3000, memoMethod: termsOf });

  const relevantLessons: Memory["relevantLessons"] = async (task, query, limit) => {
    const lessons = await lessonsFor(sources, task);
    if (lessons.size === 0 || query.trim() === "") return [];
    const texts = [...lessons].map(([id, lesson]) => ({ id, text: searchedText(lesson) }));
    const worded = searchWords(
      texts.map(({ id, text }) => ({ id, terms: terms.memo(text) })),
      query,
    );
    return fuse([worded, byMeaning?.closeTo(texts, query) ?? []])
      .slice(0, limit)
      .flatMap((id) => lessons.get(id) ?? [])
      .map((lesson) => say(lessonText(lesson), catalogFor(task.language)));
  };
  if (!byMeaning) return { relevantLessons };

  const embedding: Memory["embedding"] = async (task, queries) => {
    const asked = queries.filter((query) => query.trim() !== "");
    const lessons = asked.length > 0 ? [...(await lessonsFor(sources, task)).values()] : [];
    if (lessons.length === 0) return null;
    return byMeaning.embedding(lessons.map(searchedText), asked, (reason) =>
      logger.warn({ reason, task: task.id }, "The embedder failed, so lessons were found by words alone"),
    );
  };
  return { relevantLessons, embedding };
}

/** The opening words ("Decided in…") are left out: they are the same in many lessons, and say nothing of the subject. */
function searchedText({ title, body }: KeptLesson): string {
  return `${title}\n${body}`;
}

function fuse(rankings: string[][]): string[] {
  const scores = new Map<string, number>();
  for (const ranking of rankings) {
    for (const [rank, id] of ranking.entries())
      scores.set(id, (scores.get(id) ?? 0) + 1 / (rankDamping + rank));
  }
  return [...scores].toSorted(([, a], [, b]) => b - a).map(([id]) => id);
}

/** By id. The task's own lessons are left out, since each stage must start with a fresh context. */
async function lessonsFor(sources: LessonSources, task: Task): Promise<Map<string, KeptLesson>> {
  const channels = [...(await sharedWith(sources, task)), task.channel.id];
  const byChannel = await Promise.all(channels.map((channel) => readLessons(sources.store, channel)));
  const others = byChannel.flat().filter((lesson) => lesson.task !== task.id);
  return new Map(others.map((lesson) => [lesson.id, lesson]));
}

async function sharedWith(
  { store, settings, isPublic, logger }: LessonSources,
  task: Task,
): Promise<string[]> {
  // Lessons are named on the plan card, where the other organisation would read them.
  if (task.channel.shared || !isPublic) return [];
  const allowed = settings.share.map(async (entry) => {
    const channel = entry.startsWith("#") ? await channelNamed(store, entry.slice(1)) : entry;
    if (channel === undefined || channel === task.channel.id) return [];
    const open = await isPublic(channel).catch((error: unknown) => {
      logger.warn({ err: error, channel }, "A channel may not be public, so its lessons were left out");
    });
    return open ? [channel] : [];
  });
  return (await Promise.all(allowed)).flat();
}
