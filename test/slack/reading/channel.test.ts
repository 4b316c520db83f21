import { expect, onTestFinished, test } from "vitest";
import type { LocalSlackOptions } from "../../../src/playground/slack/options.js";
import { startLocalSlack } from "../../../src/playground/slack/server.js";
import type { Message } from "../../../src/playground/slack/shapes.js";
import { connectSlack } from "../../../src/slack/api.js";
import { Channels } from "../../../src/slack/channels.js";
import { People } from "../../../src/slack/people.js";
import { slackLookups } from "../../../src/sources/slack/lookups.js";
import { channelTool } from "../../../src/tools/channel.js";
import { temporaryStore } from "../../support/store.js";
import { logger } from "../scripted-slack.js";

/** The tool, as a task in #general has it. */
async function start(options?: LocalSlackOptions) {
  const slack = await startLocalSlack(options);
  onTestFinished(() => slack.close());
  const { SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl } = slack.env;
  const api = await connectSlack({ botToken, apiUrl, store: await temporaryStore(), logger });
  const people = new People(api, { channels: {}, actions: {} });
  const lookups = slackLookups({ api, people, channels: new Channels(api) });
  const task = { channel: { id: slack.channels.general } };
  const read = (input: object, maxOutputBytes = 100_000) =>
    channelTool.run(
      { from: "", to: "", link: "", ...input },
      {
        maxOutputBytes,
        readChannel: (query) => lookups.readChannel(task, query, new AbortController().signal),
      },
    );
  const sayAt = (time: string, text: string, thread?: Message) =>
    slack.say({ text, thread, raw: { ts: (Date.parse(time) / 1000).toFixed(6) } });
  const linkTo = ({ channel, ts }: Message) =>
    `${api.identity.workspaceUrl}archives/${channel}/p${ts.replace(".", "")}`;
  const calls = (method: string) => slack.calls.filter((call) => call.method === method);
  return { slack, api, read, sayAt, linkTo, calls };
}

const said = ({ output }: { output: string }) => [...output.matchAll(/^> (.+)/gm)].map(([, text]) => text!);

test("a period is read in order, with its threads and each message's link, and without Tiller's cards", async () => {
  const { slack, api, read, sayAt, linkTo } = await start();
  sayAt("2026-03-01T22:30Z", "Too early");
  const root = sayAt("2026-03-01T23:30Z", "Payments fail");
  const later = sayAt("2026-03-03T10:00Z", "Search is slow");
  const reply = sayAt("2026-03-04T10:00Z", "It was the certificate", root);
  sayAt("2026-03-10T10:00Z", "A late reply", root);
  sayAt("2026-03-10T11:00Z", "Too late");
  await api.call("chat.postMessage", { channel: root.channel, text: "A card" });
  slack.say({ channel: slack.channels.private, text: "A secret" });

  const week = await read({ from: "2026-03-02T00:00+01:00", to: "2026-03-09" });
  expect(said(week)).toEqual(["Payments fail", "It was the certificate", "Search is slow"]);
  expect(week.output.match(/^http.+/gm)).toEqual([
    linkTo(root),
    `${linkTo(reply)}?thread_ts=${root.ts}&cid=${root.channel}`,
    linkTo(later),
  ]);
  expect((await read({})).output).not.toMatch(/A card|A secret/);
  expect((await read({ from: "2026-04-01", to: "2026-04-02" })).output).toMatch(/^No messages were found/);
});

test("a period has its replies to threads of the 30 days before, and says how far back it looked", async () => {
  const { read, sayAt } = await start();
  const [ancient, old, quiet, resumed] = ["01-15", "02-10", "02-11", "02-12"].map((day) =>
    sayAt(`2026-${day}T10:00Z`, `Began ${day}`),
  );
  for (const root of [old, quiet]) sayAt("2026-02-20T10:00Z", "An old reply", root);
  sayAt("2026-03-03T10:00Z", "Out of reach", ancient);
  sayAt("2026-03-04T10:00Z", "Fixed at last", old);
  sayAt("2026-03-05T10:00Z", "News");
  for (const root of [old, resumed]) sayAt("2026-03-10T10:00Z", "A late reply", root);

  const week = await read({ from: "2026-03-02", to: "2026-03-09" });
  expect(said(week)).toEqual(["Began 02-10", "Fixed at last", "News"]);
  expect(week.output).toMatch(/Began 02-10\s+This message is from before the period/);
  expect(week.output).toMatch(/began before 2026-01-31T00:00\S+ were not looked for\.$/);
});

test("looking back is bounded in messages, calls and bytes, and says what it left", async () => {
  const { slack, read, sayAt, calls } = await start();
  const minute = (i: number) => new Date(Date.parse("2026-02-20") + i * 60_000).toISOString();
  const roots = Array.from({ length: 510 }, (_, i) => sayAt(minute(i), `Root ${i} ${"x".repeat(900)}`));
  roots.slice(-40).forEach((root, i) => sayAt(minute(20_000 + i), `Reply ${i}`, root));
  sayAt("2026-03-07T10:00Z", "News");
  const { output } = await read({ from: "2026-03-02" });
  expect([calls("conversations.history").length, calls("conversations.replies").length]).toEqual([2, 5]);
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(24_000);
  expect(output).toMatch(/not shown[^]*Reply 39[^]*News[^]*before 2026-02-20T.*More threads/);

  let asked = 0;
  slack.setFaults({
    call: ({ method }) => (method === "conversations.history" && asked++ > 0 ? "500" : undefined),
  });
  expect((await read({ from: "2026-03-02" })).output).toMatch(/News[^]*could not be searched/);
});

test("a link gives its whole thread, whether or not it names the thread", async () => {
  const { slack, read, linkTo } = await start();
  const root = slack.say({ text: "One" });
  const reply = slack.say({ text: "Two", thread: root });
  slack.say({ text: "Three", thread: root });
  slack.say({ text: "Something else" });
  for (const link of [linkTo(root), linkTo(reply), `<${linkTo(reply)}?thread_ts=${root.ts}|this>`])
    expect(said(await read({ link }))).toEqual(["One", "Two", "Three"]);
});

test("Slack is never asked about another channel, though Tiller is in it", async () => {
  const { slack, read, linkTo } = await start();
  const { general, private: leads } = slack.channels;
  const secret = slack.say({ channel: leads, text: "A secret" });
  const disguised = `${linkTo({ ...secret, channel: general })}?thread_ts=${secret.ts}&cid=${leads}`;
  expect(await read({ link: linkTo(secret) })).toMatchObject({
    failed: true,
    output: expect.stringContaining("another channel"),
  });
  expect(await read({ link: disguised })).toMatchObject({ failed: true });
  expect(said(await read({ channel: leads }))).toEqual([]);
  expect(JSON.stringify(slack.calls)).not.toContain(leads);
});

test.each([
  [{ from: "last week" }, "Give a time such as"],
  [{ to: "2026-02-30" }, "Give a time such as"],
  [{ from: "2026-03-02", to: "2026-03-02" }, "from must be before to"],
  [{ link: "https://example.com/archives/C0GENERAL/p1772407800000000" }, "not a link to a Slack message"],
])("%j is refused with the remedy", async (input, remedy) => {
  const { read, calls } = await start();
  expect(await read(input)).toMatchObject({ failed: true, output: expect.stringContaining(remedy) });
  expect([...calls("conversations.history"), ...calls("conversations.replies")]).toEqual([]);
});

test("a busy channel and a long thread come in parts of at most 24,000 bytes, which miss nothing", async () => {
  const { slack, read, linkTo } = await start();
  const texts = Array.from({ length: 450 }, (_, i) => `${i} ${"故障".repeat(i === 7 ? 5000 : 20)}`);
  const [root] = texts.map((text) => slack.say({ text }));
  async function readAll(input: object, side: "from" | "to") {
    const numbers = new Set<number>();
    for (let time: string | undefined = ""; time !== undefined; ) {
      const part = await read({ ...input, [side]: time });
      expect(Buffer.byteLength(part.output)).toBeLessThanOrEqual(24_000);
      for (const text of said(part)) numbers.add(Number.parseInt(text));
      time = new RegExp(`call again with ${side} (\\S+Z)`).exec(part.output)?.[1];
    }
    return numbers.size;
  }
  expect(await readAll({}, "to")).toBe(450);
  for (const text of texts.slice(1)) slack.say({ text, thread: root });
  expect(await readAll({ link: linkTo(root!) }, "from")).toBe(450);
});

test("one reading makes at most eleven calls for messages, and marks the threads that it left", async () => {
  const { slack, read, calls } = await start();
  for (let i = 0; i < 14; i++) slack.say({ text: `Reply ${i}`, thread: slack.say({ text: `Root ${i}` }) });
  const { output } = await read({});
  expect([calls("conversations.history").length, calls("conversations.replies").length]).toEqual([1, 10]);
  expect(output.match(/replies that are not shown/g)).toHaveLength(4);
});

test("a rate limit is waited out, or else reported, and never taken for silence", async () => {
  const { slack, read } = await start({ timeScale: 0.01 });
  slack.say({ text: "The reply", thread: slack.say({ text: "The root" }) });
  const limited = new Set(["conversations.history", "conversations.replies"]);
  slack.setFaults({ call: ({ method }) => (limited.delete(method) ? "429" : undefined) });
  const first = await read({});
  expect(said(first)).toEqual(["The root"]);
  expect(first.output).toContain("replies that are not shown");

  slack.setFaults({});
  slack.kick(slack.channels.general);
  expect(await read({})).toMatchObject({
    failed: true,
    output: expect.stringContaining("could not be read"),
  });
});
