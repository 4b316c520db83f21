import { expect, test } from "vitest";
import { permalinkOf } from "../../src/playground/slack/shapes.js";
import { kindOf } from "../support/cards.js";
import { example, nodeAndGitOnly, startTiller, threadOf, unpaced } from "../support/tiller.js";

test("an example whose thread is taken up by a bare mention, the menu or a link is played back", async () => {
  const { slack } = await startTiller({ env: { ...unpaced, PATH: nodeAndGitOnly() } });
  const { teammate } = slack.people;
  const post = () => threadOf(slack, slack.say({ text: example("lru-cache").request, user: teammate }));
  const [mentioned, chosen, linked] = [post(), post(), post()];
  mentioned.say("@Tiller");
  await slack.shortcut(chosen.root);
  await slack.command({ text: permalinkOf(linked.root) });

  for (const thread of [mentioned, chosen, linked]) await thread.card("choose:approve");
  await mentioned.click("choose:approveAll");
  expect(kindOf(await mentioned.card("choose:accept"))).toBe("result");
});
