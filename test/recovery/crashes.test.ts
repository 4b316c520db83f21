import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commitAll } from "../chaos/installation.js";
import { reply, resultFile } from "../chaos/script.js";
import { press } from "../support/cards.js";
import { lacksRedis } from "../support/redis.js";
import { lacksNative } from "../workspace/task.js";
import { installed } from "./installed.js";

test("a first message, a card and an upload that Slack took as Tiller died are each sent once", async () => {
  const t = await installed({ store: "embedded" });
  let replica = await t.start();
  // Slack does the work of each of these calls, and the process is dead before it hears.
  const fatal = ["chat.postMessage", "chat.postMessage", "files.completeUploadExternal"];
  t.slack.setFaults({
    call: ({ method }) =>
      method === fatal[0] ? (fatal.shift(), void replica.kill(), "lostReply") : undefined,
  });
  async function restartAfterDeath() {
    await expect.poll(replica.isRunning).toBe(false);
    replica = t.spawn(0);
  }

  const thread = await t.ask({ name: "memo", steps: 1 });
  await restartAfterDeath();
  await restartAfterDeath();
  await replica.connected;
  await thread.click("choose:approve");
  await restartAfterDeath();
  await replica.connected;
  await thread.click("choose:accept");
  await thread.shows(/Accepted/);

  const sent = (method: string) => t.slack.calls.filter((call) => call.method === method && !call.error);
  const marks = sent("chat.postMessage").map(({ args }) => args.metadata);
  expect(marks).toEqual([...new Set(marks)]);
  expect(sent("chat.delete")).toEqual([]);
  expect(t.slack.messages()).toHaveLength(1);
  const files = thread.messages().flatMap((message) => message.files ?? []);
  expect(files.filter(({ name }) => name === resultFile)).toHaveLength(1);
}, 300_000);

test("an answer typed while Tiller was dead is found, and no stored answer is paid for again", async () => {
  const t = await installed({ store: "embedded" });
  const first = await t.start();
  const thread = await t.ask({ name: "memo", steps: 1, asks: true });
  await thread.card("choose:assume");
  await first.kill();
  t.slack.setFaults({ event: () => "lose" });
  thread.say(reply, t.slack.people.teammate);

  const second = await t.start();
  const reviewing = t.vendor.holdNext(({ role }) => role === "reviewer");
  await thread.click("choose:approve");
  await reviewing;
  await second.kill();
  await t.start();
  await thread.card("choose:accept");
  expect(thread.text()).toContain(`✓ ${reply}`);
  expect(t.repeatedCalls()).toEqual(["reviewer result"]);
}, 300_000);

describe.skipIf(lacksRedis() || (await lacksNative()))("a code task whose machine is lost", () => {
  test("goes on elsewhere from its own base commit, and its action is not run twice", async () => {
    const t = await installed({ store: "redis" });
    const first = await t.start(0);
    const reviewing = t.vendor.holdNext(({ role, step }) => role === "reviewer" && step === "result");
    const thread = await t.ask({ name: "change", steps: 2, code: true });
    await thread.click("choose:approve");
    const { call } = await reviewing;
    await first.kill();
    rmSync(join(t.folder, "data-0"), { recursive: true });
    // The deploy works only where README.md is still there.
    renameSync(join(t.folder, "app/README.md"), join(t.folder, "app/MOVED.md"));
    commitAll(join(t.folder, "app"));

    const second = await t.start(1);
    await thread.click("choose:accept");
    expect(await thread.file(/\.patch$/)).toMatch(/part-1\.md[^]*result\.md/);
    expect(t.repeatedCalls()).toEqual(["reviewer result"]);

    t.target.onRun = () => void second.kill();
    await thread.click("choose:approve");
    await second.exited;
    await t.start(2);
    await thread.shows(/The last try began, and its outcome is unknown/);
    await thread.click("choose:skip");
    await thread.shows(/Accepted/);
    expect(t.target.runs).toEqual([call.task]);
  }, 300_000);
});

describe.skipIf(lacksRedis())("while Redis is away", () => {
  test.for([
    ["kill", "restart"],
    ["freeze", "thaw"],
  ] as const)("after a %s, nothing is acknowledged and a paid answer is kept", async ([fault, cure]) => {
    const t = await installed({ store: "redis", slack: { deadlineMs: 60_000 } });
    const replica = await t.start();
    const writing = t.vendor.holdNext(({ role }) => role === "writer");
    const thread = await t.ask({ name: "memo", steps: 1 });
    const plan = await thread.click("choose:approve");
    const { call, release } = await writing;

    await t.redis![fault]();
    release();
    await expect.poll(() => call.over).toBe(true);
    const before = t.slack.deliveries.length;
    void press(t.slack, plan, "choose:approve");
    await expect.poll(() => replica.log.join("\n")).toContain("A payload was not stored");
    const clicks = t.slack.deliveries.slice(before).filter(({ type }) => type === "interactive");
    expect(clicks).toMatchObject([{ acknowledged: false }]);

    await t.redis![cure]();
    await thread.card("choose:accept");
    expect(t.repeatedCalls()).toEqual([]);
  });
});
