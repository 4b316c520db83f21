import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Alarm } from "../../src/runtime/scheduler/alarm.js";
import { watched } from "../../src/runtime/watched.js";
import { type Store, StoreUnavailable } from "../../src/store/store.js";
import { temporaryStore } from "../support/store.js";
import { many, replica, schedulerContract } from "./scheduler-contract.js";

describe("the scheduler on the embedded store", () => {
  schedulerContract(async () => ({ store: await temporaryStore() }));

  it("carries on after the store could not be read", async () => {
    const real = await temporaryStore();
    await real.commit(many("inbox", "work", 1));
    let outage = true;
    const store: Store = {
      ...watched(real, { notice() {} }),
      claim: (index, claim) => (outage ? Promise.reject(new StoreUnavailable()) : real.claim(index, claim)),
    };
    const { scheduler, set, drained, logged } = replica({ store }, { pollMs: 10 });
    await scheduler.start({ work: () => set("inbox", "work/0", null) });
    await expect.poll(() => logged.join()).toContain("Due work could not be read");
    outage = false;
    await drained("inbox");
    expect(logged.filter((line) => line.includes('"inbox"'))).toHaveLength(1);
  });
});

it("puts off no look, and so no renewal of a claim, when the clock is set back", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const look = vi.fn(async () => Date.now() + 1000);
  const alarm = new Alarm(look);
  alarm.ringBy(Date.now() + 1000);
  vi.setSystemTime(Date.now() - 3_600_000);
  alarm.ringBy(Date.now() + 600_000);
  await vi.advanceTimersByTimeAsync(3000);
  expect(look).toHaveBeenCalledTimes(3);
});
