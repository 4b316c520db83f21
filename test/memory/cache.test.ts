import { describe, expect, it, vi } from "vitest";
import type { Choice } from "../../src/core/hold.js";
import { Tree } from "../../src/core/step/tree.js";
import { accept, approve, openWorld, type Script } from "./world.js";

async function cachedWorld() {
  const world = await openWorld();
  const source = await (await world.start({ cacheKey: "key", text: () => ":tada: Ünïcode" })).finish(approve);
  const reusing: Script["result"] = async ({ job }, task, blobs) => {
    const found =
      job.kind === "work" &&
      task.mayReuse &&
      task.constraints.length === 0 &&
      (await world.memory.recall(task, "key", blobs));
    return found ? { type: "recalled", ...found } : undefined;
  };
  const recall = async (script: Script = {}) => {
    const { id, get } = await world.start(script);
    return world.memory.recall(await get(), "key", world.tasks.blobs(id));
  };
  return { ...world, source, reusing, recall };
}

const turnDowns: Choice[] = [
  { name: "sendBack", stage: 0, reason: "Wrong" },
  { name: "requestChanges", reason: "Shorter" },
];

describe("the step cache", () => {
  it("gives another task its own copy of a passed result", async () => {
    const { start, source, reusing, tasks, memory, recall } = await cachedWorld();
    expect(await recall()).toEqual({
      tree: (await source.get()).set.tree,
      summary: "Wrote it",
      score: 90,
      issues: [],
    });
    const second = await (await start({ result: reusing })).finish(approve, accept);
    await source.remove();

    const blobs = tasks.blobs(second.id);
    const [file] = await blobs.read((await second.get()).set.tree!, Tree);
    expect(String(await blobs.readBytes(file!.blob!))).toBe(":tada: Ünïcode");
    expect((await memory.totals()).steps).toMatchObject({ reviewed: 1, reused: 1, neverStuck: 1 });
  });

  it("misses in another channel, with one read", async () => {
    const { start, store, memory, tasks } = await cachedWorld();
    const task = await (await start({ channel: { id: "C2", name: "other", shared: false } })).get();
    const reads = [vi.spyOn(store, "get"), vi.spyOn(store, "range"), vi.spyOn(store.blobs, "get")];
    expect(await memory.recall(task, "key", tasks.blobs(task.id))).toBeNull();
    expect(reads.map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
  });

  it("misses when the source's files are gone", async () => {
    const { source, recall } = await cachedWorld();
    await source.remove(false);
    expect(await recall()).toBeNull();
  });

  it("outlives a task that only reused the result", async () => {
    const { start, reusing, recall } = await cachedWorld();
    await (await (await start({ result: reusing })).finish(approve, accept)).remove();
    expect(await recall()).not.toBeNull();
  });

  it.each(turnDowns)("withdraws a result after $name in the task that made it", async (choice) => {
    const { source, recall } = await cachedWorld();
    await source.finish(choice);
    expect(await recall()).toBeNull();
  });

  it.each(turnDowns)("withdraws a result after $name in a task that reused it", async (choice) => {
    const { start, reusing, recall } = await cachedWorld();
    await (await start({ result: reusing })).finish(approve, choice);
    expect(await recall()).toBeNull();
  });
});
