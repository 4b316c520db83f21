import { expect, test } from "vitest";
import { example, startTiller, threadOf } from "../support/tiller.js";
import { correction, policyThroughCrash } from "./policy-through-crash.js";

const { request, answer } = example("leave-policy");

test("the policy is accepted, through a kill -9", async () => {
  expect(await policyThroughCrash(await startTiller())).toContain(correction);
});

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
