import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { lanes } from "../../src/runtime/work.js";
import { Blobs } from "../../src/store/blobs.js";
import type { Store } from "../../src/store/store.js";
import { format1Data } from "../store/format-1.js";
import { lacksRedis } from "../support/redis.js";
import { filesHolding } from "../support/store.js";

type Data = Awaited<ReturnType<typeof format1Data>>;

const built = (path: string) => new URL(`../../dist/${path}`, import.meta.url).href;

/**
 * Migrates in a process of its own, with one more step, which shows if it is ever applied twice. The
 * process kills itself just after its nth write of blobs, which is before the commit that they are for.
 */
async function migrateElsewhere({ redisUrl, dataDir }: Data, killAtWrite = Infinity) {
  const script = `
    import Keyv from "keyv";
    import { pino } from "pino";
    import { steps } from "${built("store/migrations/format-2/steps.js")}";
    import { openStore } from "${built("store/open.js")}";
    const count = (thing) => void (thing.migrated = (thing.migrated ?? 0) + 1);
    const move = (value, record) => void (record.key = "moved/" + record.key);
    steps.push({ task: count, post: count, trailEntry: count, records: { "stats/": move } });
    const { setMany } = Keyv.prototype;
    let writes = 0;
    Keyv.prototype.setMany = async function (entries) {
      await setMany.call(this, entries);
      if (++writes === ${killAtWrite}) process.kill(process.pid, "SIGKILL");
    };
    const place = ${JSON.stringify({ redisUrl, dataDir })};
    await (await openStore({ ...place, logger: pino({ level: "silent" }) })).close();`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: "inherit" });
  const [code, signal] = (await once(child, "close")) as [number | null, string | null];
  return signal ?? code;
}

/** Each task with its trail, and with every blob that can be reached from them. */
async function contentsOf(store: Store) {
  const contents = new Map<string, unknown>();
  for (const key of ["stats/all", "moved/stats/all"]) contents.set(key, (await store.get(key))?.value);
  for (const { member } of await store.range("tasks/all", { limit: 100 })) {
    const key = `task/${member}`;
    const unread: unknown[] = [[(await store.get(key))?.value, await store.events(key)]];
    contents.set(key, unread[0]);
    for (const value of unread) {
      for (const [, ref, post] of JSON.stringify(value).matchAll(/"(f\d+|[0-9a-f]{24})"|"postId":(\d+)/g)) {
        const blob = `${key}/${ref ?? `p${post}`}`;
        if (contents.has(blob)) continue;
        contents.set(blob, await store.blobs.get(blob));
        unread.push(contents.get(blob) ?? null);
      }
    }
  }
  return contents;
}

async function migratedInOneGo(kind: "embedded" | "redis") {
  const data = await format1Data(kind);
  expect(await migrateElsewhere(data)).toBe(0);
  const contents = await contentsOf(await data.open(true));
  expect(contents.size).toBeGreaterThan(200);
  expect([...contents].filter(([, value]) => value === undefined)).toEqual([["stats/all", undefined]]);
  expect(new Set(JSON.stringify([...contents]).match(/"migrated":\d+/g))).toEqual(new Set(['"migrated":1']));
  return contents;
}

for (const kind of ["embedded", "redis"] as const) {
  test.skipIf(kind === "redis" && lacksRedis())(
    `a migration of the ${kind} store resumes after kill -9`,
    async () => {
      const data = await format1Data(kind);
      for (const write of [1, 3, 4, 3]) {
        expect(await migrateElsewhere(data, write)).toBe("SIGKILL");
        await expect(data.open(true)).rejects.toThrow(/not been migrated/);
      }
      expect(await migrateElsewhere(data)).toBe(0);
      expect(await contentsOf(await data.open(true))).toEqual(await migratedInOneGo(kind));
    },
  );
}

describe.skipIf(lacksRedis())("on Redis", () => {
  test("replicas that start together migrate each record once", async () => {
    const data = await format1Data("redis");
    expect(await Promise.all([1, 2, 3].map(() => migrateElsewhere(data)))).toEqual([0, 0, 0]);
    expect(await contentsOf(await data.open(true))).toEqual(await migratedInOneGo("redis"));
    expect(await data.redis!.command("KEYS", "*format1*")).toBe("");
  });

  test("a full Redis is left as it is, with the remedy", async () => {
    const { redis, open } = await format1Data("redis");
    await redis!.command("CONFIG", "SET", "maxmemory", "1");
    await expect(open()).rejects.toThrow(/raise its maxmemory/);
    expect(await redis!.command("KEYS", "tiller:data:*")).toBe("");
  });

  test("nothing is migrated while a format 1 replica is at work", async () => {
    const { redis, open } = await format1Data("redis");
    await redis!.command("SET", "tiller:queue:model:stalled-check", "1");
    await expect(open()).rejects.toThrow(/earlier Tiller is still running.*stop every replica/);
    expect(await redis!.command("KEYS", "tiller:data:*")).toBe("");
    expect(await redis!.command("GET", "tiller:format")).toBe("1");
  });

  test("a format 1 replica that wakes afterwards finds no data, no work and no way to store an input", async () => {
    const { redis, open } = await format1Data("redis");
    await open();
    const outside = (await redis!.command("KEYS", "*"))
      .split("\n")
      .filter((key) => !key.startsWith("tiller:data:"));
    const dueIndexes = lanes.map((lane) => `tiller:index:due/${lane}`);
    expect(outside.toSorted()).toEqual(["tiller:format", "tiller:record:ready", ...dueIndexes].toSorted());

    // What that program sends as it starts, to answer /readyz, and to make work due.
    expect(await redis!.command("GET", "tiller:format")).toBe("2");
    expect(await redis!.command("HMGET", "tiller:record:ready", "version", "value")).toMatch(/^WRONGTYPE/);
    for (const index of dueIndexes)
      expect(await redis!.command("ZADD", index, "0", "work")).toMatch(/^WRONGTYPE/);
  });
});

describe("on the embedded store", () => {
  test("a format 1 program keeps the data while it runs, and is refused from the migration's first write", async () => {
    const data = await format1Data("embedded");
    const format = () => {
      const db = new Database(join(data.dataDir, "tiller.db"));
      const rows = db.prepare("PRAGMA user_version").raw().all();
      db.close();
      return rows.flat()[0];
    };
    const lock = new Database(join(data.dataDir, "writer.lock"));
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    await expect(data.open()).rejects.toThrow(/already running/);
    expect(format()).toBe(1);
    lock.close();
    expect(await migrateElsewhere(data, 1)).toBe("SIGKILL");
    expect(format()).toBe(2);
  });

  test("a binary file keeps its name, and text that format 1 deleted leaves the file", async () => {
    const data = await format1Data("embedded");
    const db = new Database(join(data.dataDir, "tiller.db"));
    const [[owner]] = db.prepare("SELECT owner FROM blobs LIMIT 1").raw().all() as [[string]];
    // The first 24 digits of the SHA-256 of {"base64":"AP/+"}.
    const name = "5f94718ed1505bfef722f027";
    db.exec(`PRAGMA secure_delete = OFF;
      INSERT INTO blobs VALUES ('${owner}/${name}', '${owner}', '{"value":{"base64":"AP/+"}}');
      INSERT INTO records VALUES ('gone', 1, '${"a secret ".repeat(100_000)}');
      DELETE FROM records WHERE key = 'gone'; PRAGMA wal_checkpoint(TRUNCATE)`);
    db.close();
    expect(filesHolding(data.dataDir, "a secret")).toEqual(["tiller.db"]);

    const store = await data.open();
    const bytes = Buffer.from([0, 255, 254]);
    const ref = new Blobs(store, owner).addBytes(bytes);
    expect(ref).toBe(name);
    expect(await new Blobs(store, owner).readBytes(ref)).toEqual(bytes);
    expect(filesHolding(data.dataDir, "a secret")).toEqual([]);
  });
});
