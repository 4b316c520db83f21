import assert from "node:assert/strict";
import { test } from "node:test";
import { LruCache } from "./lru-cache.mjs";

/** A cache of two entries that live for 100 ms, on a clock that the test sets. */
function smallCache() {
  const clock = { ms: 0 };
  return { clock, cache: new LruCache({ maxEntries: 2, ttlMs: 100, now: () => clock.ms }) };
}

/** A loader that ends when the test says so. */
function slowLoader() {
  const loader = { calls: 0 };
  const result = new Promise((resolve, reject) => Object.assign(loader, { resolve, reject }));
  loader.load = () => {
    loader.calls += 1;
    return result;
  };
  return loader;
}

const read = (cache, ...keys) => keys.map((key) => cache.get(key));

test("R1: a value can be stored, read and deleted", () => {
  const { cache } = smallCache();
  cache.set("a", 1);
  assert.deepEqual(read(cache, "a", "b"), [1, undefined]);
  cache.delete("a");
  assert.equal(cache.get("a"), undefined);
});

test("R2: an entry expires exactly at its lifetime, even if it was read", () => {
  const { cache, clock } = smallCache();
  cache.set("a", 1);
  clock.ms = 99;
  assert.equal(cache.get("a"), 1);
  clock.ms = 100;
  assert.equal(cache.get("a"), undefined);
});

test("R2: writing again starts a new lifetime", () => {
  const { cache, clock } = smallCache();
  cache.set("a", 1);
  clock.ms = 60;
  cache.set("a", 2);
  clock.ms = 159;
  assert.equal(cache.get("a"), 2);
});

test("R3: reading an entry saves it from eviction", () => {
  const { cache } = smallCache();
  cache.set("a", 1);
  cache.set("b", 2);
  cache.get("a");
  cache.set("c", 3);
  assert.deepEqual(read(cache, "a", "b", "c"), [1, undefined, 3]);
});

test("R3: overwriting an entry saves it from eviction", () => {
  const { cache } = smallCache();
  cache.set("a", 1);
  cache.set("b", 2);
  cache.set("a", 10);
  cache.set("c", 3);
  assert.deepEqual(read(cache, "a", "b", "c"), [10, undefined, 3]);
});

test("R4: concurrent misses share one load", async () => {
  const { cache } = smallCache();
  const loader = slowLoader();
  const callers = [1, 2, 3].map(() => cache.getOrLoad("a", loader.load));
  loader.resolve("loaded");
  assert.deepEqual(await Promise.all(callers), ["loaded", "loaded", "loaded"]);
  assert.equal(loader.calls, 1);
  assert.equal(cache.get("a"), "loaded");
});

test("R4: a loaded undefined is cached like any other value", async () => {
  const { cache } = smallCache();
  await cache.getOrLoad("a", () => undefined);
  assert.equal(await cache.getOrLoad("a", () => "loaded again"), undefined);
});

test("R5: a failed load reaches every caller and is not cached", async () => {
  const { cache } = smallCache();
  const fail = () => {
    throw new Error("down");
  };
  const callers = [cache.getOrLoad("a", fail), cache.getOrLoad("a", () => "not shared")];
  await Promise.all(callers.map((caller) => assert.rejects(caller, /down/)));
  assert.equal(await cache.getOrLoad("a", () => "up"), "up");
});

test("R6: a slow load does not undo a later write", async () => {
  const { cache } = smallCache();
  const loader = slowLoader();
  const caller = cache.getOrLoad("a", loader.load);
  cache.set("a", "new");
  loader.resolve("old");
  await caller;
  assert.equal(cache.get("a"), "new");
});

test("R6: a load from before a delete neither comes back nor disturbs the next load", async () => {
  const { cache } = smallCache();
  const [before, after] = [slowLoader(), slowLoader()];
  const first = cache.getOrLoad("a", before.load);
  cache.delete("a");
  const second = cache.getOrLoad("a", after.load);
  before.resolve("old");
  await first;
  assert.equal(cache.get("a"), undefined);
  after.resolve("new");
  await second;
  assert.equal(cache.get("a"), "new");
});

test("R7: limits that make no sense are refused", () => {
  for (const bad of [{ maxEntries: 0 }, { maxEntries: 1.5 }, { ttlMs: 0 }, { ttlMs: NaN }, { ttlMs: "5" }]) {
    assert.throws(() => new LruCache({ maxEntries: 1, ttlMs: 1, ...bad }), RangeError);
  }
});
