import { describe, expect, test } from "vitest";
import { press } from "../support/cards.js";
import { lacksRedis } from "../support/redis.js";
import { installed } from "./installed.js";

describe.skipIf(lacksRedis())("two processes on one Redis", () => {
  test("either takes a click, and a cancel reaches the one that is working", async () => {
    let clicksGoTo = 0;
    const t = await installed({ store: "redis", slack: { random: () => clicksGoTo / 2 } });
    await t.start(0);
    const thread = await t.ask({ name: "memo", steps: 1 });
    await thread.card("choose:approve");

    await t.start(1);
    const writing = t.vendor.holdNext(({ role }) => role === "writer");
    clicksGoTo = 1;
    await thread.click("choose:approve");
    const { call } = await writing;
    clicksGoTo = 1 - t.callerOf(call).place;
    await press(t.slack, thread.root, "task:cancelled");

    await expect.poll(() => call.over).toBe(true);
    await thread.shows(/Cancelled/);
    expect(t.vendor.calls.at(-1)).toBe(call);
  });

  test("they share the limit on model calls, of which a large task takes only a part", async () => {
    const t = await installed({ store: "redis", config: { concurrency: { modelCalls: 5 } } });
    await Promise.all([t.start(0), t.start(1)]);
    const open = () => t.vendor.calls.filter(({ over }) => !over);
    const writing = () => open().filter(({ role }) => role === "writer").length;
    let most = 0;
    t.vendor.onCall = ({ role, step }, answer) => {
      most = Math.max(most, open().length);
      return role === "writer" && step?.startsWith("part") ? { fault: "hang" } : answer;
    };

    await (await t.ask({ name: "large", steps: 30 })).click("choose:approve");
    await expect.poll(writing).toBe(4);
    const small = await t.ask({ name: "small", steps: 1 });
    await small.click("choose:approve");
    await small.click("choose:accept");
    expect(writing()).toBe(4);

    const second = await t.ask({ name: "second", steps: 30 });
    await second.click("choose:approve");
    await expect.poll(writing).toBe(5);
    // This passes through the inbox and the sender, which gives a sixth call time to show.
    await press(t.slack, second.root, "task:paused");
    await second.card("task:resumed");
    expect(most).toBe(5);
  });

  test("they share Slack's allowance for a method", async () => {
    // At this scale the allowance of 200 private messages does not refill.
    const env = { TILLER_SLACK_RATE_SCALE: "0.0001" };
    const t = await installed({ store: "redis", env, slack: { rateLimits: false, deadlineMs: 60_000 } });
    await Promise.all([t.start(0), t.start(1)]);
    const thread = await t.ask({ name: "memo", steps: 1 });
    const plan = await thread.card("choose:approve");
    const { guest } = t.slack.people;
    for (let click = 0; click < 300; click++) await press(t.slack, plan, "choose:approve", { user: guest });
    // A thread's inputs are handled in order, so this comes after them all.
    await thread.click("choose:approve");
    await thread.card("choose:accept");
    await expect.poll(() => t.slack.ephemerals(guest).length).toBeGreaterThanOrEqual(200);
    expect(t.slack.ephemerals(guest).length).toBeLessThan(250);
  });

  test("SIGTERM hands a call over to the other", async () => {
    const t = await installed({ store: "redis" });
    await Promise.all([t.start(0), t.start(1)]);
    const writing = t.vendor.holdNext(({ role }) => role === "writer");
    const thread = await t.ask({ name: "memo", steps: 1 });
    await thread.click("choose:approve");
    expect(await t.callerOf((await writing).call).kill("SIGTERM")).toBe(0);
    await thread.card("choose:accept");
    expect(t.repeatedCalls()).toEqual(["writer result"]);
  });
});
