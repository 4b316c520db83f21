import { expect } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import type { Tiller } from "../support/commands.js";
import { example } from "../support/tiller.js";

const { request, answer } = example("leave-policy");

/** What the review of the first draft brings about. */
export const correction = "Exactly 3 days needs only your manager.";

/** Carries the leave-policy example to its acceptance through a `kill -9`, and gives the policy. */
export async function policyThroughCrash(tiller: Tiller) {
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
  expect(policy).not.toContain("3 days or more");
  expect(thread.messages().length).toBeLessThanOrEqual(11);
  expect(slack.deliveries.filter(({ acknowledged }) => !acknowledged).map(({ type }) => type)).not.toContain(
    "interactive",
  );
  return policy;
}
