import { expect, test } from "vitest";
import { z } from "zod";
import { Author, threadQueue } from "../../src/sources/arrival.js";
import { enqueue, entryDue } from "../../src/sources/entries.js";
import { finish } from "../../src/sources/handling.js";
import type { Source } from "../../src/sources/source.js";
import { startTask } from "../../src/sources/start-task.js";
import { runningApp } from "../slack/app/running-app.js";

const Alarm = z.object({ kind: z.literal("alarm"), author: Author, channel: z.string(), text: z.string() });
type Alarm = z.infer<typeof Alarm>;

const starting: Source<Alarm>["handle"] = (handling, { author, channel, text }) =>
  startTask(handling, { user: author.user, channel, thread: null, text });

async function withAlarms(handle = starting) {
  const alarms: Source<Alarm> = { name: "alarm", input: Alarm, handle, handlers: {} };
  const t = await runningApp({ sources: [alarms] });
  const { channel } = t.slack.say({ text: "Morning" });
  const ring = (key: string, text: string, user = t.slack.people.requester) => {
    const author = { user, channel, thread: null, responseUrl: null };
    const input: Alarm = { kind: "alarm", author, channel, text };
    return enqueue(t.live.store, "alarm", { key: `alarm/${key}`, queue: "alarms", input }, Date.now());
  };
  return { ...t, ring };
}

test("another source starts a task for its person, once for each key", async () => {
  const t = await withAlarms();
  await t.ring("monday", "Write a travel policy", t.slack.people.teammate);
  await t.cardWith("Approve");
  await t.ring("monday", "Write a travel policy", t.slack.people.teammate);
  await t.settled();
  expect(await t.allTasks()).toMatchObject([{ requester: t.slack.people.teammate }]);
});

test("a source cannot do for a person what they may not do themselves", async () => {
  const t = await withAlarms();
  await t.ring("monday", "Write a travel policy", t.slack.people.guest);
  await t.settled();
  expect(await t.allTasks()).toEqual([]);
  expect(t.slack.ephemerals(t.slack.people.guest)).toHaveLength(1);
});

test("an input that is tried again keeps its place in the queue", async () => {
  const tried: string[] = [];
  const t = await withAlarms(async (handling, { text }) => {
    tried.push(text);
    return tried.length === 1 ? { ok: false, kind: "unknown", cause: "away" } : finish(handling, null);
  });
  await t.ring("1", "first");
  await t.ring("2", "second");
  await t.settled();
  expect(tried).toEqual(["first", "first", "second"]);
});

/** Stores a click on the plan as format 1 did, with no source named. */
async function storedClick(choice: object) {
  const t = await runningApp();
  const { channel, ts } = t.slack.say({ text: "@Tiller write a travel policy" });
  await t.cardWith("Approve");
  const { id: taskId, holds } = await t.task();
  const author = { user: t.slack.people.requester, channel, thread: ts, responseUrl: null };
  const intent = { type: "holdSettled", holdId: holds[0]!.id, choice };
  const [key, queue] = ["click/1/2", threadQueue(channel, ts)];
  const input = { kind: "intent", author, taskId, intent };
  const value = { phase: "queued", queue, input, atMs: Date.now(), failures: 0, notBeforeMs: 0 };
  await t.live.store.commit({
    records: [{ op: "put", key: `inbox/${key}`, version: 0, value }],
    indexes: [{ index: `inbox/queue/${queue}`, member: key, score: 1 }, entryDue(key, Date.now())],
  });
  await t.settled();
  return { ...t, stillOpen: (await t.task()).holds.some(({ id }) => id === intent.holdId) };
}

test("a click that format 1 stored is handled", async () => {
  expect((await storedClick({ name: "approve" })).stillOpen).toBe(false);
});

test("a stored click whose choice is malformed never reaches the task, and its person is told", async () => {
  const t = await storedClick({ name: "reject", reason: 7 });
  expect(t.stillOpen).toBe(true);
  expect(t.slack.ephemerals()).toHaveLength(1);
});
