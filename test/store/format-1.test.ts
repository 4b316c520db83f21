import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { CheckReport } from "../../src/core/evidence/check.js";
import { Brief } from "../../src/core/intake/brief.js";
import { Survey } from "../../src/core/intake/survey.js";
import type { BytesRef, Ref, TranscriptRef } from "../../src/core/kernel/ref.js";
import { PlanRecord } from "../../src/core/plan/plan.js";
import { DecisionLog, StageSummary } from "../../src/core/plan/stage.js";
import { Post } from "../../src/core/post.js";
import { Assessment, Review } from "../../src/core/step/review.js";
import { RoundRecord, StepRecord } from "../../src/core/step/step.js";
import { Tree } from "../../src/core/step/tree.js";
import { Task } from "../../src/core/task.js";
import { Constraint } from "../../src/core/thread/constraints.js";
import { Material } from "../../src/core/thread/material.js";
import { CallRecord } from "../../src/jobs/agent/call-record.js";
import { readTranscript } from "../../src/jobs/agent/transcript.js";
import { recall } from "../../src/memory/cache.js";
import { Cursor } from "../../src/memory/cursor.js";
import { readLessons } from "../../src/memory/lessons.js";
import { Stats } from "../../src/memory/stats.js";
import { exportTask } from "../../src/reports/export/export.js";
import { dayCounter } from "../../src/runtime/counters.js";
import { TrailEntry } from "../../src/runtime/trail.js";
import { Bucket } from "../../src/slack/pacing.js";
import { SentRecord } from "../../src/slack/sender/record.js";
import { beginningOf } from "../../src/sources/beginning.js";
import { loadEntry } from "../../src/sources/entries.js";
import { CatchUpState } from "../../src/sources/slack/catch-up.js";
import { Blobs } from "../../src/store/blobs.js";
import { blobKey, ownerOf, type Store } from "../../src/store/store.js";
import { lacksRedis } from "../support/redis.js";
import { format1Data } from "./format-1.js";
import Database from "libsql";

// If this fails after you changed a stored shape, add a step in src/store/migrations/format-2/.

type Data = Awaited<ReturnType<typeof format1Data>>;
type Reader = z.ZodType | ((store: Store, key: string) => Promise<unknown>);

const nameOf = (key: string) => key.slice(key.lastIndexOf("/") + 1);

/** Today's reader of each kind of record, by how its key starts. The first match counts. */
const recordReaders: Record<string, Reader> = {
  "task/": Task,
  "thread/": z.string(),
  "running/": z.number(),
  "day/": (store, key) => dayCounter(store, Date.parse(nameOf(key))),
  "cursor/": Cursor,
  "stats/": Stats,
  "lessons/": (store, key) => readLessons(store, nameOf(key)),
  "cache/": (store, key) =>
    recall(store, { channel: { id: key.split("/")[1] } } as Task, nameOf(key), new Blobs(store, "another")),
  "sent/": (store, key) => SentRecord.load(store, nameOf(key)),
  "pace:": Bucket,
  "beginning/": (store, key) => beginningOf(store, nameOf(key)),
  "catchUp/state": CatchUpState,
  "inbox/horizon": z.number(),
  "inbox/": (store, key) => loadEntry(store, key.slice("inbox/".length)),
};

/** Today's reader of each kind of blob, by the first two fields that it had in format 1. */
const blobReaders: Record<string, Reader> = {
  string: z.string(),
  list: Tree,
  post: Post,
  text: (store, key) => new Blobs(store, ownerOf(key)).readBytes(nameOf(key) as BytesRef),
  "model,system": transcript,
  "previous,turn": transcript,
  "label,model": CallRecord,
  "thread,attachments": Material,
  "source,about": Constraint,
  "title,language": Brief,
  "layout,instructions": Survey,
  "summary,steps": PlanRecord,
  "files,runs": CheckReport,
  "criteria,earlierIssues": Review,
  "round,base": RoundRecord,
  "base,tree": StepRecord,
  "checkpoint,entries": DecisionLog,
  "name,steps": StageSummary,
  "criteria,summary": Assessment,
};

function transcript(store: Store, key: string) {
  return readTranscript(new Blobs(store, ownerOf(key)), nameOf(key) as TranscriptRef);
}

function kindOf(key: string, value: unknown) {
  if (/\/p\d+$/.test(key)) return "post";
  if (typeof value === "string") return "string";
  return Array.isArray(value)
    ? "list"
    : Object.keys(value as object)
        .slice(0, 2)
        .join();
}

/** Read from the store's own tables or keys, so that nothing is left out. */
async function contentsOf({ redis, dataDir }: Data, migrated: boolean) {
  if (redis) {
    const prefix = migrated ? "tiller:data" : "tiller";
    const script = `local all = {}
      for _, key in ipairs(redis.call('KEYS', ARGV[1] .. '*')) do
        all[string.sub(key, #ARGV[1] + 1)] = ARGV[2] == 'values' and redis.call('GET', key) or ''
      end
      return cjson.encode(all)`;
    const list = async (kind: string, what: string) =>
      JSON.parse(await redis.command("EVAL", script, "0", `${prefix}:${kind}:`, what)) as Record<
        string,
        string
      >;
    return {
      records: Object.keys(await list("record", "keys")),
      blobs: migrated ? [] : Object.entries(await list("blob", "values")),
    };
  }
  const db = new Database(`file:${join(dataDir, "tiller.db")}?mode=ro`);
  const rows = (query: string) => db.prepare(query).raw().all() as [string, string][];
  const records = rows("SELECT key FROM records").map(([key]) => key);
  const blobs = migrated ? [] : rows("SELECT key, value FROM blobs");
  db.close();
  return { records, blobs };
}

for (const kind of ["embedded", "redis"] as const) {
  describe.skipIf(kind === "redis" && lacksRedis())(`format 1 data on the ${kind} store`, () => {
    it("opens under today's schemas: every record, trail entry and blob", async () => {
      const data = await format1Data(kind);
      const before = await contentsOf(data, false);
      const store = await data.open();
      const { records } = await contentsOf(data, true);
      const tasks = records.filter((key) => key.startsWith("task/"));
      expect([tasks.length, before.blobs.length]).toEqual([
        7,
        expect.toSatisfy((count: number) => count > 200),
      ]);

      const problems: string[] = [];
      async function open(key: string, what: string, reader: Reader | undefined, value: unknown) {
        try {
          if (!reader) throw new Error("This test knows no reader for it.");
          const read = typeof reader === "function" ? await reader(store, key) : reader.parse(value);
          if (read === null) throw new Error("Its reader finds nothing.");
        } catch (error) {
          problems.push(
            `${what} ${key}: ${error instanceof z.ZodError ? z.prettifyError(error) : String(error)}`,
          );
        }
      }
      async function followReferences(owner: string, value: unknown) {
        for (const [, ref] of JSON.stringify(value).matchAll(/"(f\d+|[0-9a-f]{24})"/g))
          await open(
            blobKey(owner, ref!),
            "reference",
            () => new Blobs(store, owner).read(ref as Ref<unknown>, z.unknown()),
            null,
          );
      }

      for (const key of records) {
        const reader = Object.entries(recordReaders).find(([start]) => key.startsWith(start))?.[1];
        await open(key, "record", reader, (await store.get(key))?.value);
      }
      for (const key of tasks) {
        const trail = await store.events(key);
        await open(key, "trail", TrailEntry.array().nonempty(), trail);
        await followReferences(key, [await store.get(key), trail]);
        await open(key, "export", () => exportTask(store, nameOf(key)), null);
      }
      for (const [key, text] of before.blobs) {
        const blobKind = kindOf(key, JSON.parse(text).value);
        const value: unknown = await store.blobs.get(key);
        await open(key, `blob (${blobKind})`, blobReaders[blobKind], value);
        await followReferences(ownerOf(key), value ?? null);
      }
      expect(problems.slice(0, 8)).toEqual([]);
    });

    it("is left as it is by a reader, who is told how to migrate it", async () => {
      const data = await format1Data(kind);
      const before = await contentsOf(data, false);
      await expect(data.open(true)).rejects.toThrow(/not been migrated.*tiller start/);
      expect(new Map((await contentsOf(data, false)).blobs)).toEqual(new Map(before.blobs));
      await (await data.open()).close();
      expect(await (await data.open(true)).range("tasks/all", { limit: 10 })).toHaveLength(7);
    });
  });
}
