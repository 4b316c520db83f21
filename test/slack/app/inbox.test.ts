import { expect, test } from "vitest";
import { buttonsOf, textOf } from "../../../src/playground/slack/reading.js";
import { expireKeys } from "../../../src/sources/entries.js";
import { advanceHorizon } from "../../../src/sources/slack/horizon.js";
import { runningApp } from "./running-app.js";
import { kindOf } from "../../support/cards.js";
import { repliesTo } from "./scripted-performer.js";

async function asking(options: Parameters<typeof runningApp>[0] = {}) {
  const t = await runningApp(options);
  const thread = t.slack.say({ text: "@Tiller something unclear" });
  await t.cardWith("Use your assumptions");
  // The catch-up that follows a start must not be what finds a later reply.
  await expect.poll(() => t.store.range("due/upkeep", { max: Date.now() + 10_000, limit: 1 })).toEqual([]);
  const replies = async () => {
    const task = await t.task();
    return repliesTo(task, t.live.blobs(task.id));
  };
  return { ...t, thread, replies };
}

async function planned(options: Parameters<typeof runningApp>[0] = {}) {
  const t = await runningApp(options);
  const thread = t.slack.say({ text: "@Tiller write a travel policy" });
  return { ...t, thread, plan: await t.cardWith("Approve") };
}

test("replies arrive in order, follow edits and deletions, and leave no text in the inbox", async () => {
  const t = await asking();
  const [one, two] = ["one", "two", "three"].map((text) => t.slack.say({ text, thread: t.thread }));
  t.slack.edit(one!, "first");
  t.slack.remove(two!);
  await t.settled();
  expect(await t.replies()).toEqual(["first", "three"]);
  expect((await t.store.get(`inbox/message/${one!.channel}/${one!.ts}`))?.value).toEqual({
    phase: "handled",
  });
});

test("chatter is acknowledged and never stored", async () => {
  const t = await runningApp();
  const thread = t.slack.say({ text: "Lunch?" });
  t.slack.say({ text: "Yes", thread });
  t.slack.edit(thread, "Lunch now?");
  await t.settled();
  expect(t.slack.deliveries.map(({ acknowledged }) => acknowledged)).toEqual([true, true, true]);
  expect(await t.store.range("inbox/handled", { limit: 1 })).toEqual([]);
});

test("a mention that is repeated, edited, or sent again after a restart and after its key expired, counts once", async () => {
  const t = await planned({ faults: { event: () => "repeat" } });
  const question = t.slack.say({ text: "@Tiller how long?", thread: t.thread });
  t.slack.edit(question, "@Tiller how long, roughly?");
  await t.settled();
  await t.stop();
  await expireKeys(t.store, Date.now() + 4 * 24 * 3_600_000, (keys) => advanceHorizon(t.store, keys));
  expect(await t.store.range("inbox/handled", { limit: 1 })).toEqual([]);
  await t.start();
  await expect.poll(() => t.store.range("inbox/handled", { limit: 1 })).toHaveLength(1);
  await t.settled();
  expect(await t.allTasks()).toHaveLength(1);
  expect(
    t
      .posted()
      .map(textOf)
      .filter((text) => text.includes("Heard")),
  ).toEqual([expect.stringContaining("Heard: how long")]);
});

test("a bystander is refused privately, a reply gets one hint, and neither approves", async () => {
  const t = await planned();
  const user = t.slack.people.teammate;
  await t.slack.click(t.plan, "Approve", { user });
  await t.slack.click(t.plan, "Reject", { user });
  t.slack.say({ text: "yes, go", thread: t.thread });
  t.slack.say({ text: "go on", thread: t.thread });
  await expect.poll(() => t.slack.ephemerals(user)).toHaveLength(2);
  await t.settled();
  expect(t.toldTo(user)).toContain("not yours to make");
  expect(t.slack.modal(user)).toBeUndefined();
  await expect.poll(() => t.posted().filter((card) => kindOf(card) === "hint")).toHaveLength(1);
  expect((await t.task()).holds).toMatchObject([{ subject: { kind: "plan" } }]);
});

test("two approvals at once make one decision, and the other person is told", async () => {
  const t = await planned({ settings: { approvers: { "#general": ["U0TEAMMATE"] } } });
  await Promise.all([
    t.slack.click(t.plan, "Approve"),
    t.slack.click(t.plan, "Approve", { user: "U0TEAMMATE" }),
  ]);
  await t.cardWith("Retry");
  await t.settled();
  expect(t.slack.team.ephemerals.all().map(textOf)).toEqual([expect.stringContaining("Nothing has changed")]);
  expect(buttonsOf(t.posted().find(({ ts }) => ts === t.plan.ts)!)).toEqual([]);
});

test("Reject takes its reason in a modal, and the old card's button is then outdated", async () => {
  const t = await planned();
  await t.slack.click(t.plan, "Reject");
  await expect.poll(() => t.slack.modal()).toBeDefined();
  expect((await t.slack.submit({ reason: "Keep it to a page" })).errors).toEqual({});
  await t.settled();
  await t.slack.click(t.plan, "Approve");
  await t.settled();
  expect(t.toldTo()).toContain("Nothing has changed");
  expect((await t.task()).holds).toMatchObject([{ subject: { kind: "plan", version: 2 } }]);
});

test("an unknown button is acknowledged", async () => {
  const t = await planned();
  const button = { type: "button", action_id: "old", value: "x", text: { type: "plain_text", text: "Old" } };
  const old = { ...t.plan, blocks: [{ type: "actions", block_id: "old", elements: [button] }] };
  expect((await t.slack.click(old as typeof t.plan, "Old")).acknowledged).toBe(true);
});

test("someone who cannot be identified is refused, and the reply outlasts a passing fault", async () => {
  const t = await planned();
  const user = t.slack.people.teammate;
  let faults = 2;
  t.slack.setFaults({
    call: ({ method }) => {
      if (method === "users.info") return { error: "user_not_visible" };
      return method === "chat.postEphemeral" && faults-- > 0 ? "500" : undefined;
    },
  });
  await t.slack.click(t.plan, "Approve", { user });
  await t.settled();
  expect(t.toldTo(user)).toContain("user_not_visible");
});

test("an input that always throws is refused, and the next one is handled", async () => {
  const t = await runningApp({ reports: { stats: () => Promise.reject(new Error("A bug")) } });
  await t.slack.command({ text: "stats" });
  await t.slack.command({ text: "help" });
  await t.settled();
  expect(t.toldTo()).toMatch(/internal error[^]*\/tiller list/);
});

test("a reply that comes before the task knows its thread is not lost", async () => {
  let lost = 0;
  const t = await runningApp({
    faults: {
      call: ({ method }) => (method === "chat.postMessage" && lost++ === 0 ? "lostReply" : undefined),
    },
  });
  await t.slack.command({ text: "Write a travel policy" });
  await expect.poll(() => t.slack.messages()).toHaveLength(1);
  t.slack.say({ text: "@Tiller how long?", thread: t.slack.messages()[0]! });
  await t.settled();
  expect(await t.allTasks()).toHaveLength(1);
  expect(t.slack.messages()).toHaveLength(1);
  expect(t.posted().map(textOf)).toContainEqual(expect.stringContaining("Heard: how long?"));
});

test("what was typed, edited and deleted while Tiller was away is found, and older talk is not new", async () => {
  const t = await runningApp({ faults: { event: () => "lose" } });
  const thread = t.slack.say({ text: "Travel" });
  t.slack.say({ text: "@Tiller from long ago", thread });
  t.slack.setFaults({});
  t.slack.say({ text: "@Tiller something unclear", thread });
  await t.cardWith("Use your assumptions");
  const [one, two] = ["one", "two"].map((text) => t.slack.say({ text, thread }));
  await t.settled();
  await t.stop();
  t.slack.setFaults({ event: () => "lose" });
  t.slack.edit(one!, "first");
  t.slack.remove(two!);
  t.slack.say({ text: "three", thread });
  await t.start();
  const { id } = await t.task();
  await expect.poll(async () => repliesTo(await t.task(), t.live.blobs(id))).toEqual(["first", "three"]);
});

test.for(["silence", "drop", "refresh"] as const)(
  "an answer is found after the socket's %s",
  async (fault) => {
    const t = await asking();
    let refusals = 2;
    t.slack.setFaults({
      event: () => "lose",
      call: ({ method }) => (method === "apps.connections.open" && refusals-- > 0 ? "500" : undefined),
    });
    t.slack.sockets[fault]();
    t.slack.say({ text: "A manager", thread: t.thread });
    await expect.poll(t.replies).toEqual(["A manager"]);
    expect(t.app.connected()).toBe(true);
  },
);

test("nothing is acknowledged while the store is down, and the answer is found afterwards", async () => {
  const t = await asking({ deadlineMs: 500 });
  await t.settled();
  const before = t.slack.deliveries.length;
  t.world.storeDown = true;
  t.slack.say({ text: "A manager", thread: t.thread });
  await expect.poll(() => t.slack.deliveries.length).toBeGreaterThan(before + 1);
  await t.slack.delivered();
  expect(t.slack.deliveries.slice(before).filter(({ acknowledged }) => acknowledged)).toEqual([]);
  t.world.storeDown = false;
  await expect.poll(t.replies).toEqual(["A manager"]);
});

test("a reply is found that was typed while Tiller was away, in a thread that it had not recorded yet", async () => {
  const t = await runningApp({
    faults: {
      event: () => "lose",
      call: ({ method }) => (method === "chat.postMessage" ? "lostReply" : undefined),
    },
  });
  await t.slack.command({ text: "Write a travel policy" });
  await expect.poll(() => t.slack.messages()).toHaveLength(1);
  await t.stop();
  t.slack.say({ text: "@Tiller how long?", thread: t.slack.messages()[0]! });
  await t.slack.delivered();
  t.slack.setFaults({});
  await t.start();
  await expect.poll(() => t.posted().map(textOf)).toContainEqual(expect.stringContaining("Heard: how long?"));
});

test("the form that hands a task over makes the other person its requester", async () => {
  const t = await planned();
  await t.slack.click(await t.cardWith("Hand over"), "Hand over");
  await expect.poll(() => t.slack.modal()).toBeDefined();
  await t.slack.submit({ to: t.slack.people.teammate });
  await t.settled();
  expect((await t.task()).requester).toBe(t.slack.people.teammate);
});
