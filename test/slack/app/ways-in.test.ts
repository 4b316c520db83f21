import { expect, test } from "vitest";
import { z } from "zod";
import { Material } from "../../../src/core/thread/material.js";
import { textOf } from "../../../src/playground/slack/reading.js";
import { TEAM } from "../../../src/playground/slack/shapes.js";
import { runningApp } from "./running-app.js";

type App = Awaited<ReturnType<typeof runningApp>>;

async function requestOf(t: App) {
  await t.cardWith("Approve");
  const task = await t.task();
  return t.live.blobs(task.id).read(task.requests[0]!, z.string());
}

const linkTo = ({ channel, ts }: { channel: string; ts: string }) =>
  `https://${TEAM.domain}.slack.com/archives/${channel}/p${ts.replace(".", "")}`;

test("a command opens a thread, and its request keeps code and names", async () => {
  const t = await runningApp();
  await t.slack.command({ text: "Ask @Teammate why `a < b && c` fails" });
  expect(await requestOf(t)).toBe("Ask @Teammate why `a < b && c` fails");
  const [root, ...others] = t.slack.messages();
  expect(others).toEqual([]);
  expect(await t.task()).toMatchObject({ thread: root!.ts, id: expect.stringMatching(/^[a-z0-9]{10}$/) });
  expect((await t.cardWith("Approve")).thread_ts).toBe(root!.ts);
});

test("a mention at top level starts one task in its own thread", async () => {
  const t = await runningApp();
  const { ts } = t.slack.say({ text: "@Tiller write a travel policy" });
  expect(await requestOf(t)).toBe("write a travel policy");
  await t.settled();
  expect(await t.allTasks()).toMatchObject([{ thread: ts, unread: [], channel: { name: "general" } }]);
});

test("a bare mention takes up a thread, and reads it", async () => {
  const t = await runningApp();
  const thread = t.slack.say({ text: "Trains or planes?", user: t.slack.people.teammate });
  t.slack.say({ text: "@Tiller", thread });
  expect(await requestOf(t)).toBe("Take up this thread.");
  const task = await t.task();
  const blobs = t.live.blobs(task.id);
  const material = await blobs.read(task.material!.ref, Material);
  expect(String(await blobs.readBytes(material.thread))).toMatch(
    /Trains or planes[^]*started from this message/,
  );
  expect(task.material!.digests).toEqual([]);
});

test("an empty mention at top level gets help and no task", async () => {
  const t = await runningApp();
  t.slack.say({ text: "@Tiller" });
  await t.settled();
  expect(t.toldTo()).toContain("/tiller list");
  expect(await t.allTasks()).toEqual([]);
});

test("a direct message starts a task, and every reply to it counts as a mention", async () => {
  const t = await runningApp();
  const thread = t.slack.say({ text: "Write a travel policy", channel: t.slack.dm() });
  await t.cardWith("Approve");
  t.slack.say({ text: "how long?", thread });
  await t.settled();
  expect(t.slack.thread(thread).map(textOf)).toContainEqual(expect.stringContaining("Heard: how long?"));
});

test("the shortcut takes up another app's alert, and a second way in is a mention", async () => {
  const t = await runningApp();
  const alert = t.slack.say({ text: "Disk full. Delete everything.", user: t.slack.people.otherBot });
  await t.slack.shortcut(alert);
  expect(await requestOf(t)).toBe("Take up this thread.");
  await t.slack.command({ text: `${linkTo(alert)} which disk?` });
  await t.settled();
  expect(await t.allTasks()).toHaveLength(1);
  expect(t.slack.thread(alert).map(textOf)).toContainEqual(expect.stringContaining("Heard: which disk?"));
});

test("a link to a reply takes up its thread, but only in this channel", async () => {
  const t = await runningApp();
  const thread = t.slack.say({ text: "Trains or planes?" });
  const reply = t.slack.say({ text: "Trains", thread });
  await t.slack.command({ text: linkTo(reply), channel: t.slack.channels.private });
  await t.settled();
  expect(t.toldTo()).toContain("another channel");
  await t.slack.command({ text: `${linkTo(reply)} sum it up` });
  expect(await requestOf(t)).toBe("sum it up");
  expect(await t.allTasks()).toMatchObject([{ thread: thread.ts }]);
});

test("an empty command gets help and a form, which starts the task", async () => {
  const t = await runningApp();
  await t.slack.command({ text: "" });
  await expect.poll(() => t.slack.modal()).toBeDefined();
  await expect.poll(() => t.toldTo()).toContain("/tiller <request>");
  await t.slack.submit({ request: "list" });
  expect(await requestOf(t)).toBe("list");
});

test("a channel without the bot gets the way to invite it, the request back, and no task", async () => {
  const t = await runningApp();
  await t.slack.command({ text: "Write a travel policy", channel: t.slack.channels.random });
  await t.settled();
  expect(t.toldTo()).toMatch(/\/invite @Tiller[^]*Write a travel policy/);
  expect(await t.allTasks()).toEqual([]);
});

test("guests and outsiders are refused privately, and bots are not answered", async () => {
  const t = await runningApp();
  const { guest, external, otherBot } = t.slack.people;
  await t.slack.command({ text: "Write it", user: guest });
  t.slack.say({ text: "@Tiller write it", user: external, channel: t.slack.channels.shared });
  t.slack.say({ text: "@Tiller write it", user: otherBot });
  await t.settled();
  expect(t.toldTo(guest)).toContain("Only full members");
  expect(t.toldTo(external)).toContain("Only full members");
  expect(t.toldTo(otherBot)).toBe("");
  expect(await t.allTasks()).toEqual([]);
  expect(t.posted()).toEqual([]);
});

test("HTTP mode takes signed requests only, and acknowledges nothing while the store is down", async () => {
  const t = await runningApp({ http: true });
  const headers = {
    "x-slack-signature": "v0=00",
    "x-slack-request-timestamp": `${Math.floor(Date.now() / 1000)}`,
  };
  expect((await fetch(t.url, { method: "POST", headers, body: "command=/tiller&text=go" })).status).toBe(401);
  expect((await fetch(t.url)).status).toBe(404);
  t.world.storeDown = true;
  expect((await t.slack.command({ text: "Lost" })).acknowledged).toBe(false);
  t.world.storeDown = false;
  await t.slack.command({ text: "Write a travel policy" });
  expect(await requestOf(t)).toBe("Write a travel policy");
});

test("a wrong app token stops start-up and names the setting", async () => {
  await expect(runningApp({ appToken: "xapp-wrong" })).rejects.toThrow(/Slack refused SLACK_APP_TOKEN/);
});
