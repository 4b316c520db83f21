import { randomBytes } from "node:crypto";
import { expect, it, vi } from "vitest";
import { sweepBlobs } from "../../src/runtime/tidying.js";
import { Blobs } from "../../src/store/blobs.js";
import {
  blobKey,
  type RecordChange,
  type Store,
  StoreUnavailable,
  unownedIndex,
} from "../../src/store/store.js";

export function put(key: string, version: number, value: unknown, events?: unknown[]): RecordChange {
  return { op: "put", key, version, value, events };
}

/** What every store must do. `open` gives an empty one that lasts for the test. */
export function storeContract(open: () => Promise<Store>) {
  it("holds nothing at first", async () => {
    const store = await open();
    expect(await store.get("a")).toBeUndefined();
    expect(await store.events("a")).toEqual([]);
    expect(await store.range("list", { limit: 10 })).toEqual([]);
    expect(await store.blobs.get("a/b")).toBeUndefined();
    expect(await store.commit({})).toBe(true);
  });

  it("raises the version with each write and keeps events in order", async () => {
    const store = await open();
    await store.commit({ records: [put("a", 0, "first", [1, 2]), put("b", 0, null, ["other"])] });
    await store.commit({ records: [put("a", 1, "second", [3])] });
    expect(await store.get("a")).toEqual({ version: 2, value: "second" });
    expect(await store.get("b")).toEqual({ version: 1, value: null });
    expect(await store.events("a")).toEqual([1, 2, 3]);
    expect(await store.events("a", 2)).toEqual([3]);
    expect(await store.events("a", 9)).toEqual([]);
  });

  it.each<[string, RecordChange]>([
    ["a put of a record that exists", put("held", 0, "again")],
    ["a put of another version", put("held", 2, "again")],
    ["a put of a record that is gone", put("gone", 1, "again")],
    ["a stale check", { op: "check", key: "held", version: 0 }],
    ["a stale delete", { op: "delete", key: "held", version: 2 }],
  ])("writes no part of a commit with %s", async (_, stale) => {
    const store = await open();
    await store.commit({ records: [put("held", 0, "kept")] });
    const committed = await store.commit({
      records: [put("new", 0, 1, ["event"]), stale],
      indexes: [{ index: "list", member: "new", score: 1 }],
      blobs: [{ owner: "new", name: "blob", value: 1 }],
    });
    expect(committed).toBe(false);
    expect(await store.get("held")).toEqual({ version: 1, value: "kept" });
    expect(await store.get("new")).toBeUndefined();
    expect(await store.events("new")).toEqual([]);
    expect(await store.range("list", { limit: 1 })).toEqual([]);
    expect(await store.blobs.get(blobKey("new", "blob"))).toBeUndefined();
  });

  it("writes no part of a commit that holds a bad value", async () => {
    const store = await open();
    const records = [put("a", 0, 1)];
    const indexes = [{ index: "list", member: "a", score: Number.NaN }];
    await expect(store.commit({ records, indexes })).rejects.toThrow(TypeError);
    await expect(store.commit({ records: [...records, put("b", 0, undefined)] })).rejects.toThrow(TypeError);
    expect(await store.get("a")).toBeUndefined();
  });

  it("changes nothing for a check that holds", async () => {
    const store = await open();
    await store.commit({ records: [put("a", 0, 1)] });
    const records: RecordChange[] = [
      { op: "check", key: "a", version: 1 },
      { op: "check", key: "absent", version: 0 },
    ];
    expect(await store.commit({ records })).toBe(true);
    expect(await store.get("a")).toEqual({ version: 1, value: 1 });
    expect(await store.get("absent")).toBeUndefined();
  });

  it("lets one of fifty racing commits win", async () => {
    const store = await open();
    const racers = Array.from({ length: 50 }, (_, n) =>
      store.commit({ records: [put("a", 0, n, [n])], blobs: [{ owner: "a", name: "by", value: n }] }),
    );
    const outcomes = await Promise.all(racers);
    const winner = outcomes.indexOf(true);
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    expect(await store.get("a")).toEqual({ version: 1, value: winner });
    expect(await store.events("a")).toEqual([winner]);
    expect(await store.blobs.get(blobKey("a", "by"))).toBe(winner);
  });

  it("deletes a record with its events and blobs, and nobody else's", async () => {
    const store = await open();
    const owners = ["task/1", "task/10", "task/1/sender"];
    await store.commit({
      records: owners.map((owner) => put(owner, 0, 1, ["event"])),
      blobs: owners.map((owner) => ({ owner, name: "blob", value: owner })),
    });
    await store.commit({ records: [{ op: "delete", key: "task/1", version: 1 }] });
    const left = await Promise.all(owners.map((owner) => store.blobs.get(blobKey(owner, "blob"))));
    expect(left).toEqual([undefined, "task/10", "task/1/sender"]);
    expect(await store.get("task/1")).toBeUndefined();
    expect(await store.events("task/10")).toEqual(["event"]);

    expect(await store.commit({ records: [put("task/1", 0, 2, ["anew"])] })).toBe(true);
    expect(await store.events("task/1")).toEqual(["anew"]);
  });

  it("orders an index by score and then member, within bounds and pages", async () => {
    const store = await open();
    const scores = { d: 2, a: 3, c: 2, b: -1.5, e: 1_798_700_000_000.125, gone: 0 };
    await store.commit({
      indexes: Object.entries(scores).map(([member, score]) => ({ index: "list", member, score })),
    });
    await store.commit({
      indexes: [
        { index: "list", member: "gone", score: null },
        { index: "list", member: "a", score: 4 },
        { index: "other", member: "z", score: 2 },
      ],
    });
    const members = async (range: object) =>
      (await store.range("list", { limit: 10, ...range })).map((entry) => entry.member).join("");
    expect(await members({})).toBe("bcdae");
    expect(await members({ descending: true })).toBe("eadcb");
    expect(await members({ min: 2, max: 4 })).toBe("cda");
    expect(await members({ min: 2, max: 4, descending: true, offset: 1 })).toBe("dc");
    expect(await members({ offset: 1, limit: 2 })).toBe("cd");
    expect(await members({ limit: 0 })).toBe("");
    expect(await store.range("list", { min: 5, max: Infinity, limit: 1 })).toEqual([
      { member: "e", score: scores.e },
    ]);
  });

  it("grants due members oldest first, passing over those kept or skipped, and says what comes next", async () => {
    const store = await open();
    const scores = { kept: 1, skipped: 2, 'a "b"/✓': 3, c: 1_800_000_000_001, later: 1_800_000_000_002 };
    await store.commit({
      indexes: Object.entries(scores).map(([member, score]) => ({ index: "due", member, score })),
    });
    const claim = (count: number, skip = ["skipped"]) =>
      store.claim("due", {
        replica: "r",
        keep: ["kept"],
        skip,
        count,
        sharedLimit: null,
        nowMs: scores.c,
        forMs: 60_000,
      });
    expect(await claim(0)).toEqual({ members: [], nextMs: 3 });
    expect(await claim(1)).toEqual({ members: ['a "b"/✓'], nextMs: scores.c });
    expect(await claim(9)).toEqual({ members: ['a "b"/✓', "c"], nextMs: scores.later });
    expect(await claim(9, Object.keys(scores))).toEqual({ members: [], nextMs: Infinity });
  });

  it("shows a claim the commit that was called before it, though that has not answered yet", async () => {
    const store = await open();
    const claim = { replica: "r", keep: [], skip: [], count: 1, sharedLimit: null, nowMs: 1, forMs: 1000 };
    const [, claimed] = await Promise.all([
      store.commit({ records: [put("a", 0, 1)], indexes: [{ index: "due", member: "work", score: 1 }] }),
      store.claim("due", claim),
    ]);
    expect(claimed.members).toEqual(["work"]);
  });

  it("gives back awkward values unchanged", async () => {
    const store = await open();
    const value = [
      ":tada: done",
      "::",
      ":base64:AAAA",
      "a\0b",
      "\ud800",
      "计划 🎉",
      "",
      [],
      {},
      2 ** 53 - 1,
      false,
    ];
    await store.commit({
      records: [put("计划: 1", 0, value, value)],
      blobs: [{ owner: "计划: 1", name: "blob", value }],
    });
    expect((await store.get("计划: 1"))?.value).toEqual(value);
    expect(await store.events("计划: 1")).toEqual(value);
    expect(await store.blobs.get(blobKey("计划: 1", "blob"))).toEqual(value);
  });

  it("keeps a file's bytes, and what is set through Keyv", async () => {
    const store = await open();
    const staged = new Blobs(store, "a");
    const bytes = Buffer.from([0, 255, 254, 58]);
    const ref = staged.addBytes(bytes);
    await staged.save();
    expect(await new Blobs(store, "a").readBytes(ref)).toEqual(bytes);

    await store.blobs.set("a/cached", ":tada:");
    expect(await store.blobs.get("a/cached")).toBe(":tada:");
    expect(await store.blobs.delete("a/cached")).toBe(true);
    expect(await store.blobs.get("a/cached")).toBeUndefined();
  });

  it("sends a file once, compressed and without base64, and keeps it out of the commit", async () => {
    const store = await open();
    const sent = vi.spyOn(store.blobs.store, "setMany");
    const sizesSent = () =>
      sent.mock.calls.flatMap(([entries]) =>
        (entries as { value: string }[]).map(({ value }) => value.length),
      );
    const [noise, prose] = [randomBytes(3_000_000), Buffer.from("All work and no play. ".repeat(50_000))];
    for (const version of [0, 1]) {
      const blobs = new Blobs(store, "a");
      const refs = [blobs.addBytes(noise), blobs.addBytes(prose)];
      const needs = await blobs.save();
      expect(await store.commit({ records: [{ op: "put", key: "a", version, value: refs, needs }] })).toBe(
        true,
      );
      const read = await Promise.all(refs.map((ref) => new Blobs(store, "a").readBytes(ref)));
      expect(Buffer.concat(read).equals(Buffer.concat([noise, prose]))).toBe(true);
    }
    expect(sizesSent()).toEqual([noise.length + 1, expect.toSatisfy((size: number) => size < 1000)]);
  });

  it("sweeps the blobs of a record that was never made, and refuses the commit that comes too late", async () => {
    const store = await open();
    const blobs = new Blobs(store, "a");
    blobs.add("a request");
    const needs = await blobs.save();
    const creation = { records: [{ op: "put" as const, key: "a", version: 0, value: 1, needs }] };
    await sweepBlobs(store, Date.now());
    expect(await store.blobs.hasMany(needs)).toEqual([true]);
    await sweepBlobs(store, Infinity);
    expect(await store.blobs.hasMany(needs)).toEqual([false]);
    expect(await store.commit(creation)).toBe(false);

    await blobs.save();
    expect(await store.commit(creation)).toBe(true);
    await sweepBlobs(store, Infinity);
    expect(await store.blobs.hasMany(needs)).toEqual([true]);
    expect(await store.range(unownedIndex, { limit: 1 })).toEqual([]);
  });

  it("leaves no unused blob, whether it was written before its record's deletion or after", async () => {
    const store = await open();
    await store.commit({ records: [put("a", 0, 1)] });
    await store.blobs.set("a/before", 1);
    await store.commit({ records: [{ op: "delete", key: "a", version: 1 }] });
    expect(await store.blobs.has("a/before")).toBe(false);
    await store.blobs.set("a/after", 1);
    await sweepBlobs(store, Infinity);
    expect(await store.blobs.has("a/after")).toBe(false);
    expect(await store.range(unownedIndex, { limit: 1 })).toEqual([]);
  });

  it("commits and deletes ten thousand blobs and values of megabytes", async () => {
    const store = await open();
    const large = "x".repeat(8_000_000);
    const blobs = Array.from({ length: 10_000 }, (_, n) => ({ owner: "a", name: `${n}`, value: n }));
    await store.commit({
      records: [put("a", 0, large)],
      blobs: [...blobs, { owner: "a", name: "large", value: large }],
    });
    expect((await store.get("a"))?.value === large).toBe(true);
    expect((await store.blobs.get(blobKey("a", "large"))) === large).toBe(true);
    expect(await store.blobs.get(blobKey("a", "9999"))).toBe(9999);
    await store.commit({ records: [{ op: "delete", key: "a", version: 1 }] });
    expect(await store.blobs.get(blobKey("a", "9999"))).toBeUndefined();
  });

  it("is unavailable once closed, and never answers that nothing is there", async () => {
    const store = await open();
    await store.close();
    await expect(store.get("a")).rejects.toThrow(StoreUnavailable);
    await expect(store.commit({ records: [put("a", 0, 1)] })).rejects.toThrow(StoreUnavailable);
    await expect(store.checkWritable()).rejects.toThrow(StoreUnavailable);
    await expect(store.blobs.hasMany(["a/b"])).rejects.toThrow(StoreUnavailable);
    await expect(store.blobs.get("a/b")).rejects.toThrow(StoreUnavailable);
    await expect(store.blobs.set("a/b", 1)).rejects.toThrow(StoreUnavailable);
  });
}
