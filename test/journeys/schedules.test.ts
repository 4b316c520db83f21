import { expect, test } from "vitest";
import { fillChannel } from "../../src/cli/example-channels.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { press } from "../support/cards.js";
import { example, nodeAndGitOnly, startTiller, threadOf, unpaced, until } from "../support/tiller.js";

test("the weekly summary is approved once, and its run links each point to a message of the channel", async () => {
  const tiller = await startTiller({ env: { ...unpaced, PATH: nodeAndGitOnly() } });
  const { slack } = tiller;
  const { requester } = slack.people;
  slack.team.people.set(requester, { ...slack.team.person(requester), timeZone: "Asia/Shanghai" });
  const channel = fillChannel(slack, "weekly-incidents")!;
  const proposal = await tiller.command(example("weekly-incidents").request, { channel });
  const card = textOf(await proposal.click("choose:approve"));
  expect(card).toContain("Asia/Shanghai");
  expect(card.match(/Monday.* at 09:00/g)).toHaveLength(3);
  await proposal.ended();
  await tiller.crash();

  await slack.command({ text: "schedules", channel });
  await press(
    slack,
    await until(() => (expect(slack.ephemerals()).toHaveLength(1), slack.ephemerals()[0]!)),
    "schedule:run",
  );
  const root = () => slack.messages(channel).find((message) => textOf(message).includes("Scheduled run"));
  const run = threadOf(slack, await until(() => (expect(root()).toBeDefined(), root()!)));
  const summary = await run.file(/incidents\.md/);
  const notes = [...summary.matchAll(/\/archives\/(\w+)\/p(\d{10})(\d{6})\S* "(.+)"/g)];
  expect(notes).toHaveLength(7);
  for (const [, where, seconds, micros, quote] of notes)
    expect(slack.team.messagesIn(where!).find(({ ts }) => ts === `${seconds}.${micros}`)?.text).toContain(
      quote,
    );
  await run.click("choose:accept");
  await run.ended();
});
