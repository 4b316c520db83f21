import { describe, expect, onTestFinished, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { lacksRedis, startRedis } from "../support/redis.js";
import { example, startTiller, threadOf } from "../support/tiller.js";

const { request, answer } = example("leave-policy");

async function redis() {
  const server = await startRedis();
  onTestFinished(() => server.stop());
  return { REDIS_URL: server.url };
}

for (const store of ["embedded", "Redis"]) {
  describe.skipIf(store === "Redis" && lacksRedis())(`on the ${store} store`, () => {
    test.for(["messages", "responses", "chat"] as const)(
      "the policy is accepted over %s, through a kill -9",
      async (protocol) => {
        const tiller = await startTiller({ protocol, env: store === "Redis" ? await redis() : {} });
        const { slack } = tiller;
        const thread = await tiller.command(request);

        await thread.card("choose:assume");
        thread.say(answer!, slack.people.teammate);
        await thread.card("choose:approve");
        await tiller.crash();
        await thread.click("choose:approve");
        await thread.click("choose:approve");
        await thread.card("choose:accept");
        const policy = await thread.file(/^leave-policy\.md$/);
        await thread.click("choose:accept");

        await thread.ended();
        expect(textOf(thread.messages()[0]!)).toMatch(/accepted/i);
        expect(policy).toContain("Exactly 3 days needs only your manager.");
        expect(policy).not.toContain("3 days or more");
        expect(thread.messages().length).toBeLessThanOrEqual(11);
        expect(
          slack.deliveries.filter(({ acknowledged }) => !acknowledged).map(({ type }) => type),
        ).not.toContain("interactive");
      },
    );
  });
}

test("a mention takes up a thread, whatever else is said in it", async () => {
  const { slack } = await startTiller();
  const thread = threadOf(slack, slack.say({ text: request, user: slack.people.teammate }));
  thread.say("Good idea, people keep asking.");
  thread.say("@Tiller please take this on");

  await thread.card("choose:assume");
  thread.say("Let me check with HR.", slack.people.teammate);
  thread.say(answer!);
  await thread.click("choose:approve");
  await thread.click("choose:approve");
  await thread.click("choose:accept");

  expect(await thread.file(/^leave-policy\.md$/)).toContain("# Leave approval policy");
  await thread.ended();
});
