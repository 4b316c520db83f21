import { LRUCache } from "lru-cache";
import type { Task } from "../core/task.js";
import { isNamedByContent, type RecentBlobs, remember } from "../store/blobs.js";
import type { BlobChange, RecordChange, Stored } from "../store/store.js";

export interface Versioned {
  task: Task;
  version: number;
}

/** Brief, since versions and blobs' numbers are given out again after a deletion, or a failover that lost writes. */
const numberedMs = 5000;
/** Such a blob is never stale, but a deleted task's text must not stay in memory. */
const contentMs = 15 * 60_000;
const records = { max: 200, ttl: numberedMs, ttlAutopurge: true };

/**
 * What this process has lately committed or read, so that a task at work seldom waits for the store.
 * Another replica may have changed a task or a counter since, which a version-checked commit finds out.
 */
export class Recent {
  readonly tasks = new LRUCache<string, Versioned & { committedAtMs: number }>(records);
  readonly counters = new LRUCache<string, Stored>(records);
  readonly #blobs = new LRUCache<string, string>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: (json) => json.length,
    ttl: contentMs,
    ttlAutopurge: true,
  });

  /** A task that only waits is forgotten, since there can be many thousands. */
  noteCommit({ task, version }: Versioned, counters: RecordChange[], blobs: BlobChange[]): void {
    if (task.effects.length > 0) this.tasks.set(task.id, { task, version, committedAtMs: performance.now() });
    else this.tasks.delete(task.id);
    for (const change of counters)
      if (change.op === "put")
        this.counters.set(change.key, { version: change.version + 1, value: change.value });
    const recent = this.blobsOf(task.id);
    for (const { name, value } of blobs) remember(recent, name, value);
  }

  blobsOf(taskId: string): RecentBlobs {
    return {
      get: (ref) => this.#blobs.get(`${taskId}/${ref}`),
      set: (ref, json) =>
        void this.#blobs.set(`${taskId}/${ref}`, json, {
          ttl: isNamedByContent(ref) ? contentMs : numberedMs,
        }),
    };
  }
}
