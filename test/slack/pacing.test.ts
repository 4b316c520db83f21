import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Pacing } from "../../src/slack/pacing.js";
import { StoreUnavailable } from "../../src/store/store.js";
import { temporaryStore } from "../support/store.js";
import { logger } from "./scripted-slack.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

/** How many of a burst of updates are let through. */
async function burst(pacing: Pacing, size: number, progress = false) {
  const waits = Array.from({ length: size }, () => pacing.take("chat.update", "C1", progress));
  return (await Promise.all(waits)).filter((waitMs) => waitMs === 0).length;
}

test("progress gets a generous burst, and leaves a reserve for urgent calls", async () => {
  const pacing = new Pacing(await temporaryStore(), logger);
  expect(await burst(pacing, 200, true)).toBe(75);
  expect(await burst(pacing, 200)).toBe(25);
});

test.for([1, 10])("sustained load gets Slack's rate times a scale of %i", async (scale) => {
  const pacing = new Pacing(await temporaryStore(), logger, scale);
  await burst(pacing, 200);
  expect(await pacing.take("chat.update", "C1", false)).toBe(1200 / scale);
  vi.advanceTimersByTime(60_000 / scale);
  expect(await burst(pacing, 200)).toBe(50);
});

test("replicas share one allowance, give or take a batch", async () => {
  const store = await temporaryStore();
  const [one, other] = await Promise.all([1, 2].map(() => burst(new Pacing(store, logger), 200)));
  expect(one! + other!).toBeGreaterThanOrEqual(100);
  expect(one! + other!).toBeLessThanOrEqual(116);
});

test("after Retry-After, urgent calls go before progress", async () => {
  const store = await temporaryStore();
  await new Pacing(store, logger).close("chat.update", "C1", 5_000);
  const restarted = new Pacing(store, logger);
  expect(await restarted.take("chat.update", "C2", false)).toBe(5_000);
  vi.advanceTimersByTime(5_000);
  expect(await burst(restarted, 1, true)).toBe(0);
  expect(await burst(restarted, 5)).toBe(5);
});

test("forty calls cost five writes", async () => {
  const store = await temporaryStore();
  const commit = vi.spyOn(store, "commit");
  await burst(new Pacing(store, logger), 40);
  expect(commit).toHaveBeenCalledTimes(5);
});

test("calls still go out, and are still paced, while the store is down", async () => {
  const store = await temporaryStore();
  vi.spyOn(store, "get").mockRejectedValue(new StoreUnavailable());
  vi.spyOn(store, "commit").mockRejectedValue(new StoreUnavailable());
  expect(await burst(new Pacing(store, logger), 200)).toBe(100);
});

test("a clock that is set back an hour holds no call up, with or without a restart", async () => {
  const store = await temporaryStore();
  const pacing = new Pacing(store, logger);
  await burst(pacing, 20);
  await pacing.close("chat.update", "C1", 1000);
  vi.setSystemTime(Date.now() - 3_600_000);
  expect(await burst(new Pacing(store, logger), 1)).toBe(1);
  expect(await burst(pacing, 200)).toBe(100);
});
