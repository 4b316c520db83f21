import { expect, test } from "vitest";
import type { CallFault } from "../../../src/playground/slack/options.js";
import { buttonsOf, textOf } from "../../../src/playground/slack/reading.js";
import { maxTries } from "../../../src/slack/sender/give-up.js";
import { SentRecord } from "../../../src/slack/sender/record.js";
import { forgetThread } from "../../../src/sources/slack/app.js";
import { kindOf } from "../../support/cards.js";
import { runningApp } from "./running-app.js";

type App = Awaited<ReturnType<typeof runningApp>>;

async function planned() {
  const t = await runningApp();
  const thread = t.slack.say({ text: "@Tiller write a travel policy" });
  const plan = await t.cardWith("Approve");
  await t.settled();
  return { ...t, thread, plan };
}

function failOnce(t: App, method: string, fault: CallFault) {
  let calls = 0;
  t.slack.setFaults({ call: (call) => (call.method === method && calls++ === 0 ? fault : undefined) });
}

const withButton = (t: App, label: string) => t.posted().filter((each) => buttonsOf(each).includes(label));
const shared = (t: App) => t.posted().filter(({ files }) => files?.length);

test.for(["lostReply", "500", "429"] as const)(
  "each card appears once when every first post meets %s",
  async (fault) => {
    const t = await runningApp({ timeScale: 0.1 });
    const seen = new Set<unknown>();
    t.slack.setFaults({
      call: ({ method, args }) =>
        method === "chat.postMessage" && seen.size < seen.add(args.metadata).size ? fault : undefined,
    });
    await t.slack.command({ text: "Write a travel policy" });
    await t.cardWith("Approve");
    await t.settled();
    expect(t.slack.messages()).toHaveLength(1);
    expect(t.posted()).toHaveLength(2);
    for (const { args } of t.slack.calls.filter(({ method }) => method === "chat.postMessage"))
      expect(args).toMatchObject({ unfurl_links: "false", unfurl_media: "false", parse: "none" });
  },
);

test("a duplicate that slips past the look-up is deleted", async () => {
  const t = await runningApp();
  let [posts, looks] = [0, 0];
  t.slack.setFaults({
    call: ({ method }) => {
      if (method === "chat.postMessage" && posts++ === 0) return "lostReply";
      return method === "conversations.history" && looks++ === 0 ? { error: "access_denied" } : undefined;
    },
  });
  await t.slack.command({ text: "Write a travel policy" });
  await expect.poll(() => t.slack.messages()).toHaveLength(2);
  await expect.poll(() => t.slack.messages().map(({ ts }) => ts)).toHaveLength(1);
  expect(await t.task()).toMatchObject({ thread: t.slack.messages()[0]!.ts, paused: null });
});

test.for(["lostReply", "500"] as const)("files are shared once when sharing meets %s", async (fault) => {
  const t = await planned();
  failOnce(t, "files.completeUploadExternal", fault);
  await t.slack.click(t.plan, "Cancel");
  await t.settled();
  expect(shared(t)).toMatchObject([{ thread_ts: t.thread.ts }]);
  expect(String(t.slack.contentOf(shared(t)[0]!.files![0]!))).toBe("# So far\n");
});

test("a deleted card is posted again, whether or not Slack says so", async () => {
  const t = await planned();
  t.slack.remove(t.plan);
  await t.settled();
  expect(withButton(t, "Approve")).toHaveLength(1);
  t.slack.setFaults({ event: () => "lose" });
  t.slack.remove(await t.cardWith("Pause"));
  await t.slack.click(await t.cardWith("Approve"), "Approve");
  await t.cardWith("Retry");
  await t.settled();
  expect(withButton(t, "Pause")).toHaveLength(1);
});

test.for(["archived", "removed"] as const)(
  "with the channel lost (%s) the requester is told directly, and can resume",
  async (how) => {
    const t = await planned();
    const { channel } = t.thread;
    if (how === "archived") t.slack.archive(channel);
    else t.slack.kick(channel);
    let posts = 0;
    t.slack.setFaults({
      call: ({ args }) => (args.channel === "U0REQUESTER" && posts++ === 0 ? "lostReply" : undefined),
    });
    await t.slack.click(t.plan, "Approve");
    await t.settled();
    expect((await t.task()).paused).toMatchObject({ why: "threadLost" });
    const [direct, ...others] = t.slack.messages(t.slack.dm());
    expect(others).toEqual([]);

    if (how === "archived") t.slack.archive(channel, false);
    else t.slack.invite(channel);
    await t.slack.click(direct!, "Resume");
    expect((await t.cardWith("Retry")).thread_ts).toBe(t.thread.ts);
    await t.settled();
    expect(t.slack.messages(t.slack.dm()).map(({ text }) => text)).toEqual(["The task is resumed."]);
  },
);

test("deleting a thread's first message pauses its task", async () => {
  const t = await planned();
  t.slack.remove(t.thread);
  await t.settled();
  expect(t.slack.messages(t.slack.dm()).map(textOf)).toEqual([expect.stringContaining("deleted")]);
});

test("what Slack refuses for good is tried once, told to the thread, and blocks nothing", async () => {
  const t = await planned();
  failOnce(t, "chat.postMessage", { error: "invalid_blocks" });
  t.slack.say({ text: "@Tiller one?", thread: t.thread });
  await t.settled();
  t.slack.setFaults({
    call: ({ method }) => (method.startsWith("files.") ? { error: "file_uploads_disabled" } : undefined),
  });
  await t.slack.click(t.plan, "Cancel");
  await t.settled();
  const thread = t.posted().map(textOf).join("\n");
  expect(thread).toMatch(/could not show a card.*invalid_blocks[^]*could not upload.*file_uploads_disabled/);
  expect(t.slack.calls.filter(({ method }) => method.startsWith("files."))).toHaveLength(1);
});

test("200 changes merge into a few updates, and the last arrives", async () => {
  const t = await planned();
  const { id } = await t.task();
  const by = { id: "U0REQUESTER", standing: "member" as const, approver: false, actions: [] };
  for (let i = 0; i <= 200; i++) {
    await t.live.apply(id, { type: i % 2 === 0 ? "paused" : "resumed", by });
    await new Promise(setImmediate);
  }
  await t.settled();
  expect(t.slack.calls.filter(({ method }) => method === "chat.update").length).toBeLessThan(50);
  expect(withButton(t, "Resume")).toHaveLength(1);
});

test("forgetting a thread leaves none of its records", async () => {
  const t = await planned();
  const task = await t.task();
  const records = () => Promise.all(["sent", "beginning"].map((kind) => t.store.get(`${kind}/${task.id}`)));
  expect(await records()).not.toContain(undefined);
  expect(await t.store.commit(await forgetThread(t.store, task))).toBe(true);
  expect(await records()).toEqual([undefined, undefined]);
});

test("50 tasks in 10 channels under rate limits lose no message, and holds go before progress", async () => {
  const t = await runningApp({
    rateLimits: true,
    timeScale: 0.05,
    deadlineMs: 20_000,
    limits: { runningTasksPerPerson: 50 },
  });
  const channels = Array.from({ length: 10 }, (_, i) => t.slack.addChannel(`team-${i}`));
  await Promise.all(
    Array.from({ length: 50 }, (_, i) => t.slack.command({ text: `Policy ${i}`, channel: channels[i % 10] })),
  );
  await expect.poll(() => withButton(t, "Approve")).toHaveLength(50);
  await t.settled();

  // With Tiller stopped, every task gets both a new hold and a new status to show.
  await t.stop();
  const by = { id: "U0REQUESTER", standing: "member" as const, approver: false, actions: [] };
  for (const { id, holds } of await t.allTasks()) {
    await t.live.apply(id, { type: "holdSettled", holdId: holds[0]!.id, choice: { name: "approve" }, by });
    const effectId = (await t.live.get(id))!.task.effects[0]!.id;
    await t.live.apply(id, {
      type: "effectStarted",
      effectId,
      worstCase: { microUsd: 0, unpricedTokens: 0 },
    });
    const result = { type: "fault", fault: { kind: "lasting", cause: "No key." }, transcript: null } as const;
    await t.live.apply(id, {
      type: "effectFinished",
      effectId,
      result,
      cost: null,
      call: null,
      cacheKey: null,
    });
  }
  const from = t.slack.calls.length;
  await t.start();
  await t.settled();

  const roots = new Set((await t.allTasks()).map(({ thread }) => thread));
  const calls = t.slack.calls.slice(from).filter(({ error }) => !error);
  const lastHold = calls.findLastIndex(({ method }) => method === "chat.postMessage");
  const firstProgress = calls.findIndex(
    ({ method, args }) => method === "chat.update" && roots.has(String(args.ts)),
  );
  expect(firstProgress).toBeGreaterThan(lastHold);
  expect(t.posted()).toHaveLength(150);
  expect(withButton(t, "Retry")).toHaveLength(50);
  expect(withButton(t, "Approve")).toEqual([]);
  for (const status of t.posted().filter(({ ts }) => roots.has(ts)))
    expect(textOf(status)).toContain("a retry");
});

test("25 files all arrive, once each, and so does the card after them", async () => {
  const files = Array.from({ length: 25 }, (_, i) => ({ name: `${i}.md`, bytes: Buffer.from(`${i}`) }));
  const t = await runningApp({ files });
  t.slack.say({ text: "@Tiller write a travel policy" });
  let shares = 0;
  t.slack.setFaults({
    call: ({ method }) =>
      method === "files.completeUploadExternal" && ++shares === 2 ? "lostReply" : undefined,
  });
  await t.slack.click(await t.cardWith("Approve"), "Cancel");
  await expect.poll(() => t.posted().map(kindOf)).toContain("cancelled");
  expect(shared(t).flatMap((message) => message.files!.map(({ name }) => name))).toEqual(
    files.map(({ name }) => name),
  );
});

test("files that always meet a fault inside Slack end in a notice, and the card after them arrives", async () => {
  const t = await planned();
  const isShare = ({ method }: { method: string }) => method === "files.completeUploadExternal";
  t.slack.setFaults({ call: (call) => (isShare(call) ? { error: "internal_error" } : undefined) });
  await t.slack.click(t.plan, "Cancel");
  await expect.poll(() => t.posted().map(kindOf)).toContain("cancelled");
  expect(t.posted().map(textOf).join()).toContain("internal_error");
  expect(t.slack.calls.filter(isShare)).toHaveLength(maxTries.files);
});

test("when not even a notice can be posted the task pauses, and resuming shows the card", async () => {
  const t = await planned();
  t.slack.setFaults({
    call: ({ method, args }) =>
      method === "chat.postMessage" && args.thread_ts ? { error: "msg_too_long" } : undefined,
  });
  await t.slack.click(t.plan, "Approve");
  const direct = await t.cardWith("Resume");
  t.slack.setFaults({});
  await t.slack.click(direct, "Resume");
  expect((await t.cardWith("Retry")).thread_ts).toBe(t.thread.ts);
});

test("an outage of all Slack counts against no card", async () => {
  const t = await planned();
  const from = t.slack.calls.length;
  t.slack.setFaults({ call: () => "500" });
  await t.slack.click(t.plan, "Cancel");
  const uploads = () =>
    t.slack.calls.slice(from).filter(({ method }) => method === "files.getUploadURLExternal");
  await expect.poll(() => uploads().length).toBeGreaterThan(1);
  expect((await SentRecord.load(t.store, (await t.task()).id)).value.tries).toEqual({});
  t.slack.setFaults({});
  await expect.poll(() => shared(t)).toHaveLength(1);
});
