import { describe, expect, onTestFinished, test } from "vitest";
import { textOf } from "../../../src/playground/slack/reading.js";
import { lacksRedis, startRedis } from "../../support/redis.js";
import { runningApp } from "./running-app.js";

describe.skipIf(lacksRedis())("on two replicas", () => {
  test("repeated events and opposite clicks each count once, through lost replies", async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    let [turn, posts] = [0, 0];
    const t = await runningApp({
      redisUrl: redis.url,
      random: () => (turn++ % 2) / 2,
      faults: {
        event: () => "repeat",
        call: ({ method }) => (method === "chat.postMessage" && posts++ % 4 === 0 ? "lostReply" : undefined),
      },
    });
    await t.start();
    const threads = [1, 2, 3, 4, 5].map((i) => t.slack.say({ text: `@Tiller write policy ${i}` }));
    await expect.poll(t.posted).toHaveLength(10);
    for (const thread of threads) for (const i of [1, 2, 3]) t.slack.say({ text: `@Tiller ${i}?`, thread });
    await t.settled();
    for (const thread of threads) {
      const heard = t.slack.thread(thread).flatMap((message) => textOf(message).match(/Heard: .*/) ?? []);
      expect(heard).toEqual(["Heard: 1?", "Heard: 2?", "Heard: 3?"]);
    }

    const plan = await t.cardWith("Approve");
    await Promise.all([t.slack.click(plan, "Approve"), t.slack.click(plan, "Cancel")]);
    await t.settled();
    expect(t.slack.ephemerals().map(textOf)).toEqual([expect.stringContaining("Nothing has changed")]);
    expect(await t.allTasks()).toHaveLength(5);
  });
});
