import { randomBytes } from "node:crypto";
import { expect, it, vi } from "vitest";
import { nothing } from "../../src/core/kernel/spend.js";
import { dayCounter } from "../../src/runtime/counters.js";
import { Tasks } from "../../src/runtime/tasks.js";
import { Blobs } from "../../src/store/blobs.js";
import { channel, policy, requester, usd } from "../core/samples.js";
import { temporaryStore } from "../support/store.js";

const nowMs = Date.UTC(2026, 0, 5, 9);

/** Two replicas on one store, and two tasks that the first has just made. */
async function twoReplicas() {
  const store = await temporaryStore();
  const replica = () => new Tasks({ store, policy: policy(), followers: [], now: () => nowMs });
  const [here, there] = [replica(), replica()];
  for (const taskId of ["A", "B"])
    await here.create({
      type: "requested",
      taskId,
      by: requester,
      text: "A policy",
      channel,
      thread: taskId,
    });
  const { task } = (await there.get("A"))!;
  return { store, here, there, effectId: task.effects[0]!.id };
}

it("does not start work that another replica has cancelled since this one last saw the task", async () => {
  const { here, there, effectId } = await twoReplicas();
  await there.apply("A", { type: "cancelled", by: requester });
  expect((await here.apply("A", { type: "effectStarted", effectId, worstCase: nothing })).ok).toBe(false);
  expect((await here.get("A"))?.task.phase.name).toBe("ended");
});

it("accepts an event that only the task as this replica last saw it would refuse", async () => {
  const { here, there, effectId } = await twoReplicas();
  const lost = { type: "effectLost", effectId } as const;
  expect((await there.apply("A", lost)).ok).toBe(false);
  await there.apply("A", { type: "effectStarted", effectId, worstCase: nothing });
  expect((await here.apply("A", lost)).ok).toBe(true);
});

it("loses nothing that another replica reserved on the same day", async () => {
  const { store, here, there, effectId } = await twoReplicas();
  await here.apply("A", { type: "effectStarted", effectId, worstCase: usd(0.01) });
  await there.apply("B", { type: "effectStarted", effectId, worstCase: usd(0.02) });
  await here.apply("A", { type: "effectLost", effectId });
  expect((await dayCounter(store, nowMs)).value.reserved).toEqual(usd(0.02));
});

it.each([
  [1000, 0],
  [200_000, 1],
])("stores a file of %i bytes with its event, in %i writes before the commit", async (size, writes) => {
  const { store, here } = await twoReplicas();
  const setMany = vi.spyOn(store.blobs, "setMany");
  const [blobs, bytes] = [here.blobs("A"), randomBytes(size)];
  const ref = blobs.addBytes(bytes);
  await here.apply("A", { type: "paused", by: requester }, { blobs });
  expect(await new Blobs(store, "task/A").readBytes(ref)).toEqual(bytes);
  expect(setMany).toHaveBeenCalledTimes(writes);
});
