import { z } from "zod";
import { type Ref, refTo, TextRef } from "../core/kernel/ref.js";
import { Issue } from "../core/step/review.js";
import { Tree } from "../core/step/tree.js";
import type { Task } from "../core/task.js";
import type { Memory } from "../jobs/context.js";
import { taskKey } from "../runtime/task-keys.js";
import type { Blobs } from "../store/blobs.js";
import { blobKey, type Commit, type Store } from "../store/store.js";
import { partsOf } from "../workspace/tree.js";
import { readRecord, together } from "./records.js";

/** An entry only points into the task that made the result, so a result's files are stored once. */
const Entry = z.object({
  task: z.string(),
  tree: refTo<Tree>(),
  summary: TextRef.nullable(),
  score: z.number(),
  /** What its review left open. */
  issues: z.array(Issue).default([]),
});
export type CacheEntry = z.infer<typeof Entry>;

const maxKeysPerTree = 1000;

const entryKey = (channel: string, cacheKey: string): string => `cache/${channel}/${cacheKey}`;

/** Finds entries by tree. A task that reused a result has only its tree, and must be able to withdraw it. */
const keysOfTree = (channel: string, tree: Ref<Tree>): string => `cache/${channel}/tree/${tree}`;

export async function recall(
  store: Store,
  task: Task,
  cacheKey: string,
  blobs: Blobs,
): ReturnType<Memory["recall"]> {
  const { value: entry } = await readRecord(store, entryKey(task.channel.id, cacheKey), Entry);
  if (!entry) return null;
  // Values are copied unparsed: a reference is the hash of the exact JSON.
  const source = (ref: Ref<unknown>): Promise<unknown> => store.blobs.get(blobKey(taskKey(entry.task), ref));
  const [tree, summary] = await Promise.all([source(entry.tree), entry.summary ? source(entry.summary) : ""]);
  if (tree === undefined || typeof summary !== "string") return null;
  const parts = await Promise.all(partsOf(tree).map(source));
  if (parts.includes(undefined)) return null;
  const entries = Tree.parse(parts.length > 0 ? parts.flat() : tree);
  const files = await Promise.all(entries.flatMap(({ blob }) => (blob ? source(blob) : [])));
  if (files.includes(undefined)) return null;
  for (const value of [...files, ...parts]) blobs.add(value);
  return { tree: blobs.add(tree as Tree), summary, score: entry.score, issues: entry.issues };
}

/** Takes out the entries that give these trees, unless `spared`. */
export async function withdraw(
  store: Store,
  channel: string,
  trees: Ref<Tree>[],
  spared: (cacheKey: string, entry: CacheEntry) => boolean,
): Promise<Commit> {
  const commits: Commit[] = [];
  for (const tree of new Set(trees)) {
    const index = keysOfTree(channel, tree);
    for (const { member } of await store.range(index, { limit: maxKeysPerTree })) {
      const { key, version, value } = await readRecord(store, entryKey(channel, member), Entry);
      if (value && spared(member, value)) continue;
      commits.push({ records: [{ op: "delete", key, version }], indexes: [{ index, member, score: null }] });
    }
  }
  return together(commits);
}

export async function remember(
  store: Store,
  channel: string,
  entries: Map<string, CacheEntry>,
): Promise<Commit> {
  const commits = [...entries].map(async ([member, entry]): Promise<Commit> => {
    const { key, version, value: old } = await readRecord(store, entryKey(channel, member), Entry);
    const replaced = old && old.tree !== entry.tree ? [old.tree] : [];
    return {
      records: [{ op: "put", key, version, value: entry }],
      indexes: [
        ...replaced.map((tree) => ({ index: keysOfTree(channel, tree), member, score: null })),
        { index: keysOfTree(channel, entry.tree), member, score: 0 },
      ],
    };
  });
  return together(await Promise.all(commits));
}
