import { z } from "zod";
import type { Task } from "../core/task.js";
import { type Commit, type Store, StoreUnavailable } from "../store/store.js";
import type { Lesson } from "./memory.js";
import { idOf, lessonText, Note } from "./notes.js";
import { readRecord } from "./records.js";

const KeptLesson = Note.extend({ id: z.string(), task: z.string(), title: z.string(), atMs: z.number() });
export type KeptLesson = z.infer<typeof KeptLesson>;

/** A channel's lessons, newest first. `deleted` holds ids, which are hashes, so that none is learnt again. */
const ChannelLessons = z.object({
  name: z.string(),
  lessons: z.array(KeptLesson),
  deleted: z.array(z.string()),
});
type ChannelLessons = z.infer<typeof ChannelLessons>;

const lessonsPerTask = 20;
const lessonsPerChannel = 300;
const maxTries = 50;

const lessonsKey = (channel: string): string => `lessons/${channel}`;

/** Lists the channels that had this name when they last learnt something. */
const namedIndex = (name: string): string => `lessons/named/${name}`;

export async function readLessons(store: Store, channel: string): Promise<KeptLesson[]> {
  return (await readRecord(store, lessonsKey(channel), ChannelLessons)).value?.lessons ?? [];
}

export async function listLessons(store: Store, channel: string, limit: number): Promise<Lesson[]> {
  const newest = (await readLessons(store, channel)).slice(0, limit);
  return newest.map((lesson) => ({ id: lesson.id, text: lessonText(lesson), atMs: lesson.atMs }));
}

/** If several channels have had this name, gives the one that had it last. */
export async function channelNamed(store: Store, name: string): Promise<string | undefined> {
  const [latest] = await store.range(namedIndex(name), { limit: 1, descending: true });
  return latest?.member;
}

export async function addLessons(
  store: Store,
  task: Task,
  notes: (Note & { atMs: number })[],
): Promise<Commit> {
  const newest = notes.at(-1);
  if (!newest) return {};
  const { id: channel, name } = task.channel;
  const { key, version, value } = await readRecord(store, lessonsKey(channel), ChannelLessons);
  const { lessons, deleted, name: oldName } = value ?? { lessons: [], deleted: [], name };
  const known = new Set([...deleted, ...lessons.map(({ id }) => id)]);
  for (const note of notes) {
    const id = idOf(note);
    if (!known.has(id)) lessons.unshift({ ...note, id, task: task.id, title: task.title });
    known.add(id);
  }
  const surplus = new Set(lessons.filter((lesson) => lesson.task === task.id).slice(lessonsPerTask));
  const kept = lessons.filter((lesson) => !surplus.has(lesson)).slice(0, lessonsPerChannel);
  return {
    records: [{ op: "put", key, version, value: { name, lessons: kept, deleted } satisfies ChannelLessons }],
    indexes: [
      ...(oldName === name ? [] : [{ index: namedIndex(oldName), member: channel, score: null }]),
      { index: namedIndex(name), member: channel, score: newest.atMs },
    ],
  };
}

export async function deleteLesson(store: Store, channel: string, id: string): Promise<boolean> {
  for (let tries = 0; tries < maxTries; tries++) {
    const { key, version, value: stored } = await readRecord(store, lessonsKey(channel), ChannelLessons);
    if (!stored?.lessons.some((lesson) => lesson.id === id)) return false;
    const lessons = stored.lessons.filter((lesson) => lesson.id !== id);
    const value: ChannelLessons = { ...stored, lessons, deleted: [...stored.deleted, id] };
    if (await store.commit({ records: [{ op: "put", key, version, value }] })) return true;
  }
  throw new StoreUnavailable(`Deleting a lesson lost ${maxTries} races in a row.`);
}

export async function dropLessonsOf(store: Store, task: Task): Promise<Commit> {
  const {
    key,
    version,
    value: stored,
  } = await readRecord(store, lessonsKey(task.channel.id), ChannelLessons);
  if (!stored?.lessons.some((lesson) => lesson.task === task.id)) return {};
  const lessons = stored.lessons.filter((lesson) => lesson.task !== task.id);
  return { records: [{ op: "put", key, version, value: { ...stored, lessons } }] };
}
