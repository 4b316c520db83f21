import { expect, test } from "vitest";
import { bringForward } from "../../src/runtime/clock-changes.js";
import { due, dueIndex } from "../../src/runtime/work.js";
import { temporaryStore } from "../support/store.js";

test("work from before the clock went back is due now, and retries and timers keep their times", async () => {
  const store = await temporaryStore();
  const [now, hour] = [1e12, 3_600_000];
  await store.commit({
    indexes: [
      due("slack", "send/stranded", now + hour),
      due("slack", "send/retrying", now + 60_000),
      due("model", "effect/stranded/1", now + hour),
      due("upkeep", "wake/tomorrow", now + 24 * hour),
    ],
  });
  await bringForward(store, now);
  const lanes = ["slack", "model", "upkeep"] as const;
  const entries = await Promise.all(lanes.map((lane) => store.range(dueIndex(lane), { limit: 9 })));
  expect(entries.flat().map(({ member, score }) => [member, score - now])).toEqual([
    ["send/stranded", 0],
    ["send/retrying", 60_000],
    ["effect/stranded/1", 0],
    ["wake/tomorrow", 24 * hour],
  ]);
});
