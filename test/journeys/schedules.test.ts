import { expect, onTestFinished, test } from "vitest";
import { fillChannel } from "../../src/cli/example-channels.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { press } from "../support/cards.js";
import { example, nodeAndGitOnly, startTiller, threadOf, unpaced, until } from "../support/tiller.js";
import { brief, faultless, json, tool } from "./scripted-model.js";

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
  expect(textOf(await run.card("choose:accept"))).toMatch(/7 of 7 quotations[^]*Monitor/);
  await run.click("choose:accept");
  await run.ended();
});

test("a schedule is planned with no card about it when Slack fails once to give the time zone", async () => {
  let intakes = 0;
  const vendor = await startVendorServer({
    answer(call) {
      if (call.label!.role !== "navigator-intake") return faultless({ ...call, ...call.label!, nth: 1 });
      return ++intakes === 1 ? { fault: "hang" } : brief(["build"], { schedule: "0 9 * * 1" });
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({ vendor: vendor.url, env: { ...unpaced, PATH: nodeAndGitOnly() } });
  const thread = await tiller.command("Write the desk rules every Monday at nine");
  await until(() => expect(intakes).toBe(1));
  tiller.slack.setFaults({
    call: ({ method }) => (method === "users.info" && intakes === 2 ? "500" : undefined),
  });
  // A new process has not seen the requester's profile.
  await tiller.crash();
  expect(textOf(await thread.card("choose:approve"))).toMatch(/Monday.* at 09:00/);
  expect(intakes).toBe(3);
});

test("an answer about the channel links each point to its message, and marks one that no message bears out", async () => {
  const vendor = await startVendorServer({
    answer({ label, turns }) {
      if (label!.role === "navigator-intake") return json({ decision: { kind: "quick" } });
      if (label!.turn === 1) return tool("channel", { from: "", to: "", link: "" });
      const [link] = /http[^\s\\]+\/archives\/[^\s\\]+/.exec(JSON.stringify(turns.at(-1)))!;
      const notes = `[^1]: ${link} "12% of payments are failing"\n[^2]: ${link} "all data was lost"`;
      return { text: `Payments failed.[^1] Data was lost.[^2]\n\n${notes}` };
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({ vendor: vendor.url, env: { ...unpaced, PATH: nodeAndGitOnly() } });
  const channel = fillChannel(tiller.slack, "weekly-incidents")!;
  const [alert] = tiller.slack.messages(channel);
  const thread = await tiller.command("Summarise last week", { channel });
  await thread.shows(/Payments failed/);
  const { blocks } = thread.messages().find((message) => textOf(message).includes("Payments failed"))!;
  const links = [...JSON.stringify(blocks).matchAll(/"url":"[^"]+\/archives\/([^"]+)"/g)];
  expect(links.map(([, place]) => place)).toEqual([`${channel}/p${alert!.ts.replace(".", "")}`]);
  expect(thread.text()).toMatch(/\[2\] Not confirmed/);
});
