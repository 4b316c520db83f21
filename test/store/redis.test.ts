import { randomBytes } from "node:crypto";
import { inspect } from "node:util";
import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { openStore } from "../../src/store/open.js";
import { openRedisStore, type RedisOptions } from "../../src/store/redis/store.js";
import { formatVersion, type Store, StoreUnavailable } from "../../src/store/store.js";
import { lacksRedis, startRedis } from "../support/redis.js";
import { filesHolding, temporaryFolder } from "../support/store.js";
import { put, storeContract } from "./contract.js";

const logger = pino({ level: "silent" });
const hideConfig = ["--rename-command", "CONFIG", ""];

async function server(settings?: string[]) {
  const redis = await startRedis(settings);
  onTestFinished(() => redis.stop());
  return redis;
}

async function open(url: string, options?: Partial<RedisOptions>) {
  const store = await openRedisStore(url, { logger, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** All that would be printed of the error. */
async function refusal(url: string, options?: Partial<RedisOptions>) {
  const error = await open(url, options).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  return inspect(error);
}

async function expectUnavailable(store: Store) {
  const calls = [
    store.get("a"),
    store.commit({ records: [put("b", 0, 1)] }),
    store.range("list", { limit: 1 }),
    store.events("a"),
    store.blobs.get("a/blob"),
    store.blobs.set("cached", 1),
  ];
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow(StoreUnavailable)));
}

describe.skipIf(lacksRedis())("the Redis store", () => {
  storeContract(async () => open((await server()).url, { deadlineMs: 60_000 }));

  it("keeps to its prefix, and leaves nothing of a deleted record", async () => {
    const redis = await server();
    const store = await open(redis.url);
    await store.commit({
      records: [put("a", 0, 1, ["event"])],
      blobs: [{ owner: "a", name: "blob", value: 1 }],
      indexes: [{ index: "list", member: "a", score: 1 }],
    });
    expect(await redis.command("KEYS", "*")).toMatch(/^(tiller:\S+\n?)+$/);
    await store.commit({
      records: [{ op: "delete", key: "a", version: 1 }],
      indexes: [{ index: "list", member: "a", score: null }],
    });
    expect(await redis.command("INFO", "commandstats")).not.toContain("cmdstat_scan");
    expect(await redis.command("KEYS", "*")).toBe("tiller:format");
  });

  it("is unavailable while Redis is dead, and comes back with what was acknowledged", async () => {
    const redis = await server();
    const store = await open(redis.url);
    await store.commit({ records: [put("a", 0, "kept")] });
    await redis.kill();
    await expectUnavailable(store);
    await redis.restart();
    await expect.poll(() => store.get("a")).toEqual({ version: 1, value: "kept" });
    expect(await store.commit({ records: [put("b", 0, 1)] })).toBe(true);
  });

  it("gives up on a frozen Redis, and carries on once it thaws", async () => {
    const redis = await server();
    const store = await open(redis.url, { deadlineMs: 1000 });
    await store.commit({ records: [put("a", 0, "kept")] });
    redis.freeze();
    await expectUnavailable(store);
    await expectUnavailable(store);
    expect(await refusal(redis.url, { deadlineMs: 100 })).toMatch(/REDIS_URL.*no answer/);
    redis.thaw();
    await expect.poll(() => store.get("a")).toEqual({ version: 1, value: "kept" });
  });

  it("reports a write that a full Redis refuses", async () => {
    const redis = await server();
    const store = await open(redis.url);
    await redis.command("CONFIG", "SET", "maxmemory", "1");
    await expect(store.commit({ records: [put("a", 0, 1)] })).rejects.toThrow(/OOM/);
    await expect(store.blobs.set("cached", 1)).rejects.toThrow(StoreUnavailable);
    expect(await store.get("a")).toBeUndefined();
  });

  it("opens when full, says that it cannot write, and still deletes", async () => {
    const redis = await server();
    const before = await open(redis.url);
    await before.commit({ records: [put("a", 0, 1)] });
    await before.blobs.set("a/file", randomBytes(8_000_000));
    await redis.command("CONFIG", "SET", "maxmemory", "6mb");

    const store = await open(redis.url);
    await expect(store.checkWritable()).rejects.toThrow(/OOM/);
    expect(await store.commit({ indexes: [{ index: "due", member: "work", score: 1 }] })).toBe(true);
    const claim = { replica: "r", keep: [], skip: [], count: 1, sharedLimit: null, nowMs: 1, forMs: 1000 };
    expect((await store.claim("due", claim)).members).toEqual(["work"]);
    expect(await store.commit({ records: [put("b", 0, 1), { op: "delete", key: "a", version: 1 }] })).toBe(
      true,
    );
    await expect.poll(() => store.checkWritable()).toBeUndefined();
  });

  it("takes deleted text out of its log and its snapshot", async () => {
    const folder = temporaryFolder();
    const redis = await server(["--dir", folder, "--save", "3600 1", "--rdbcompression", "no"]);
    const store = await open(redis.url);
    await store.commit({ records: [put("a", 0, "a secret", ["a secret"]), put("b", 0, "kept")] });
    await store.blobs.set("a/blob", "a secret");
    await redis.command("SAVE");
    await store.commit({ records: [{ op: "delete", key: "a", version: 1 }] });
    expect(filesHolding(folder, "a secret")).toHaveLength(2);
    expect(await store.scrub()).toBe("done");
    await expect.poll(() => filesHolding(folder, "a secret")).toEqual([]);
    expect(filesHolding(folder, "kept")).toHaveLength(2);
  });

  it("says so where it may not rewrite the log", async () => {
    const store = await open((await server(["--rename-command", "BGREWRITEAOF", ""])).url);
    expect(await store.scrub()).toBe("denied");
  });

  it("takes replication in place of the append-only file only when told to, and never eviction", async () => {
    const managed = await server(["--appendonly", "no", ...hideConfig]);
    expect(await refusal(managed.url)).toContain("TILLER_REDIS_REPLICATED=true");
    expect((await open(managed.url, { replicated: true })).unchecked).toEqual([]);
    const evicting = await server(["--appendonly", "no", "--maxmemory-policy", "volatile-lru"]);
    expect(await refusal(evicting.url, { replicated: true })).toContain('set "maxmemory-policy noeviction"');
  });

  it("stops writing once a newer Tiller has migrated the data", async () => {
    const redis = await server();
    const store = await open(redis.url);
    await redis.command("SET", "tiller:format", String(formatVersion + 1));
    for (const write of [
      () => store.commit({ records: [put("a", 0, 1)] }),
      () => store.blobs.set("a/b", 1),
      () => store.checkWritable(),
    ])
      await expect(write()).rejects.toThrow(/newer Tiller/);
    expect(await redis.command("DBSIZE")).toBe("1");
  });

  it("names REDIS_URL and never the password when it cannot connect", async () => {
    const redis = await server(["--requirepass", "right-secret"]);
    const withPassword = (password: string) => redis.url.replace("//", `//:${password}@`);
    expect((await open(withPassword("right-secret"))).unchecked).toEqual([]);
    const wrong = await refusal(withPassword("wrong-secret"));
    const missing = await refusal(redis.url);
    const malformed = await refusal(`${withPassword("right-secret")}:port`);
    await redis.kill();
    const absent = await refusal(withPassword("right-secret"));

    expect(wrong).toContain("password in REDIS_URL");
    expect(missing).toContain("password in REDIS_URL");
    expect(malformed).toContain("REDIS_URL is not a Redis address");
    expect(absent).toMatch(/ECONNREFUSED.*correct REDIS_URL/);
    expect(wrong + malformed + absent).not.toContain("-secret");
  });

  it.each([
    ["appendonly yes", ["--appendonly", "no"]],
    ["appendfsync always", ["--appendfsync", "everysec"]],
    ["maxmemory-policy noeviction", ["--maxmemory-policy", "allkeys-lru"]],
    ["appendonly yes", ["--appendonly", "no", ...hideConfig]],
    ["maxmemory-policy noeviction", ["--maxmemory-policy", "volatile-lru", ...hideConfig]],
  ])("asks for %s on a Redis started with %j", async (setting, settings) => {
    const redis = await server(settings);
    expect(await refusal(redis.url)).toContain(`set "${setting}"`);
    expect(await redis.command("DBSIZE")).toBe("0");
  });

  it("starts where CONFIG is removed or denied, and says what it could not check", async () => {
    expect((await open((await server(hideConfig)).url)).unchecked).toEqual(["appendfsync always"]);
    const denied = await server();
    await denied.command("ACL", "SETUSER", "default", "-config");
    expect((await open(denied.url)).unchecked).toEqual(["appendfsync always"]);
  });

  it("refuses a newer format untouched", async () => {
    const redis = await server();
    await redis.command("SET", "tiller:format", String(formatVersion + 1));
    expect(await refusal(redis.url)).toContain("upgrade Tiller");
    expect(await redis.command("GET", "tiller:format")).toBe(String(formatVersion + 1));
  });

  it("writes nothing when opened read-only", async () => {
    const redis = await server();
    const store = await openStore({
      redisUrl: redis.url,
      dataDir: temporaryFolder(),
      readOnly: true,
      logger,
    });
    onTestFinished(() => store.close());
    await expect(store.commit({ records: [put("a", 0, 1)] })).rejects.toThrow(/read-only/);
    expect(await redis.command("DBSIZE")).toBe("0");
  });
});
