import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Attachment } from "../../../src/playground/slack/files.js";
import { buttonsOf, textOf } from "../../../src/playground/slack/reading.js";
import { Material } from "../../../src/core/thread/material.js";
import { bringForward } from "../../../src/runtime/clock-changes.js";
import { runningCounter } from "../../../src/runtime/counters.js";
import { dueIndex } from "../../../src/runtime/work.js";
import { loadSchedule } from "../../../src/sources/schedule/records.js";
import { lacksRedis, startRedis } from "../../support/redis.js";
import { runningApp } from "./running-app.js";

/** Tiller with an approved schedule for 9:00 in Berlin, whose clocks go forward on 30 March 2031. Every run's work fails. */
async function scheduled(options: Parameters<typeof runningApp>[0] = {}, files: Attachment[] = []) {
  const realNow = Date.now;
  let offsetMs = 0;
  const setClock = (time: string) => void (offsetMs = Date.parse(time) - realNow());
  const clock = vi.spyOn(Date, "now").mockImplementation(() => realNow() + offsetMs);
  onTestFinished(() => clock.mockRestore());
  setClock("2031-03-28T12:00Z");

  // Over HTTP, since the socket client takes a jump of the clock for a lost connection, and would miss a command.
  // Slack never sends a click again, so one that a busy machine holds past the usual three seconds would be lost.
  const t = await runningApp({ http: true, timeScale: 0.01, pollMs: 50, deadlineMs: 60_000, ...options });
  const origin = t.slack.say({ text: "@Tiller a daily report", files });
  const card = await t.cardWith("Approve");
  await t.slack.click(card, "Approve");
  const { id } = await t.task();
  const schedule = async () => (await loadSchedule(t.store, id))?.schedule;
  await expect.poll(schedule).toBeDefined();
  await t.settled();

  /** Every timer that the clock has reached has been dealt with. */
  async function quiet() {
    const timers = () => t.store.range(dueIndex("upkeep"), { limit: 5, max: Date.now() });
    await expect.poll(timers).toEqual([]);
    await t.settled();
  }
  const runs = async () => (await t.allTasks()).filter(({ run }) => run);
  return {
    ...t,
    origin,
    card,
    schedule,
    runs,
    setClock,
    quiet,
    async at(time: string) {
      setClock(time);
      // As the program does every few seconds.
      await bringForward(t.store, Date.now());
      await quiet();
      return (await runs()).length;
    },
    /** It also forgets what Slack has said about people and channels. */
    async restartAt(time: string) {
      await t.stop();
      setClock(time);
      await t.start();
      await quiet();
      return (await runs()).length;
    },
    async list(user = t.slack.people.requester) {
      await t.slack.command({ text: "schedules", user });
      await t.settled();
      return t.slack.ephemerals(user).at(-1)!;
    },
    notices: (channel?: string) =>
      t.slack
        .messages(channel)
        .map(textOf)
        .filter((text) => text.includes("Stopped, since")),
  };
}

test("each time is run once, in a thread of its own, through daylight saving and restarts", async () => {
  const t = await scheduled();
  expect(textOf(t.card)).toMatch(
    /29 March 2031 at 09:00 \(Europe\/Berlin\)[^]*30 March 2031 at 09:00[^]*31 March 2031 at 09:00[^]*Cap for each run/,
  );
  expect(await t.at("2031-03-29T07:50Z")).toBe(0);
  expect(await t.at("2031-03-29T08:00Z")).toBe(1);
  expect(await t.restartAt("2031-03-29T08:01Z")).toBe(1);
  expect(await t.at("2031-03-30T06:50Z")).toBe(1);
  expect(await t.at("2031-03-30T07:00Z")).toBe(2);

  const runs = await t.runs();
  expect(new Set([t.origin.ts, null, ...runs.map(({ thread }) => thread)]).size).toBe(4);
  for (const { budget, brief } of runs) {
    expect(budget).toEqual((await t.schedule())!.approval.cap);
    expect(brief!.approved).toBe(true);
  }
  expect(t.posted().flatMap(buttonsOf)).not.toContain("Approve");
});

test("a run downloads the files of its schedule's thread once", async () => {
  const t = await scheduled({}, [{ name: "template.md", content: "# First" }]);
  await t.at("2031-03-29T08:00Z");
  const [run] = await t.runs();
  // Only a second download could see this.
  t.slack.team.contents.set(t.origin.files![0]!.id, Buffer.from("# Again").toString("base64"));
  const blobs = t.live.blobs(run!.id);
  const { material } = await t.app.readEffect(run!, blobs, new AbortController().signal);
  const { attachments, fetched } = await blobs.read(material, Material);
  expect(String(await blobs.readBytes(attachments[0]!.original))).toBe("# First");
  expect(Object.values(fetched)).toEqual(["template.md"]);
});

test("after a week's downtime it catches up once, and says so", async () => {
  const t = await scheduled();
  expect(await t.restartAt("2031-04-05T12:00Z")).toBe(1);
  expect(textOf(t.slack.messages().at(-1)!)).toMatch(/5 April 2031.*catches up.*29 March 2031 at 09:00/);
  expect(await t.at("2031-04-06T06:50Z")).toBe(1);
  expect(await t.at("2031-04-06T07:00Z")).toBe(2);
});

test("a clock that is set back repeats no run, and one that was a year ahead loses none", async () => {
  const t = await scheduled();
  expect(await t.at("2031-03-29T08:00Z")).toBe(1);
  expect(await t.at("2031-03-28T20:00Z")).toBe(1);
  expect(await t.at("2031-03-29T08:30Z")).toBe(1);

  expect(await t.at("2032-03-29T12:00Z")).toBe(2);
  expect(await t.at("2031-03-29T12:00Z")).toBe(2);
  // The 30th was run while the clock was ahead.
  expect(await t.at("2031-03-30T07:30Z")).toBe(2);
  expect(await t.at("2031-03-31T07:00Z")).toBe(3);
});

test("it stops after three failed runs, says so once, and can be resumed", async () => {
  const t = await scheduled();
  for (const day of ["03-29", "03-30", "03-31"]) await t.at(`2031-${day}T08:00Z`);
  expect(await t.at("2031-04-01T08:00Z")).toBe(3);
  expect(await t.at("2031-04-02T08:00Z")).toBe(3);
  expect(t.notices()).toEqual([expect.stringContaining("last three runs")]);

  expect(await t.slack.click(await t.list(), "Resume")).toMatchObject({ acknowledged: true });
  await t.settled();
  expect(await t.at("2031-04-02T09:00Z")).toBe(3);
  expect(await t.at("2031-04-03T07:00Z")).toBe(4);
});

type Scheduled = Awaited<ReturnType<typeof scheduled>>;
const changeOwner = ({ slack: { team, people } }: Scheduled, change: object) =>
  team.people.set(people.requester, { ...team.person(people.requester), ...change });

test.each<[string, (t: Scheduled) => unknown]>([
  ["leaves the channel", ({ slack }) => slack.kick(slack.channels.general, slack.people.requester)],
  ["is deactivated", (t) => changeOwner(t, { deactivated: true })],
  ["becomes a guest", (t) => changeOwner(t, { kind: "guest" })],
])("when its owner %s it stops, and an approver can take it over", async (_, happen) => {
  const t = await scheduled({ settings: { approvers: { "#general": ["U0TEAMMATE"] } } });
  const user = t.slack.people.teammate;
  happen(t);
  expect(await t.restartAt("2031-03-29T08:00Z")).toBe(0);
  expect(t.notices()).toEqual([expect.stringContaining("its owner")]);

  await t.slack.click(await t.list(user), "Resume", { user });
  await t.settled();
  await t.at("2031-03-30T07:00Z");
  expect(await t.runs()).toMatchObject([{ requester: user }]);
});

test.each<[string, (t: Scheduled) => unknown]>([
  ["is archived", ({ slack }) => slack.archive(slack.channels.general)],
  ["has lost Tiller", ({ slack }) => slack.kick(slack.channels.general)],
])("when its channel %s it stops, tells its owner, and can be deleted on Home", async (_, happen) => {
  const t = await scheduled();
  happen(t);
  expect(await t.restartAt("2031-03-29T08:00Z")).toBe(0);
  expect(t.notices(t.slack.dm())).toEqual([expect.stringContaining("its channel")]);

  await t.slack.openHome();
  await t.settled();
  await t.slack.click(t.slack.home()!, "Delete");
  await t.settled();
  expect(await t.schedule()).toBeUndefined();
  expect(textOf(t.slack.home()!)).toContain("There are none");
});

test("a time that Slack is away for is run when it is back", async () => {
  const t = await scheduled();
  let failures = 3;
  t.slack.setFaults({
    call: ({ method }) => (method === "users.conversations" && failures-- > 0 ? "500" : undefined),
  });
  expect(await t.at("2031-03-29T08:00Z")).toBe(1);
  expect(failures).toBeLessThan(0);
});

test("a run that its owner has no room for is skipped, and the owner is told", async () => {
  const t = await scheduled({ limits: { runningTasksPerPerson: 1 } });
  const running = await runningCounter(t.store, t.slack.people.requester);
  await t.store.commit({ records: [running.put(1)] });
  expect(await t.at("2031-03-29T08:00Z")).toBe(0);
  expect(t.slack.messages(t.slack.dm()).map(textOf)).toEqual([expect.stringContaining("could not start")]);
  expect((await t.schedule())!.state).toEqual({ name: "active", nextMs: Date.parse("2031-03-30T07:00Z") });
});

test("the list and Home run, pause, resume and delete it, for those who may", async () => {
  const t = await scheduled();
  const { teammate, guest } = t.slack.people;
  const listed = await t.list();
  expect(textOf(listed)).toMatch(/a daily report[^]*Next run: Saturday.* 29 March 2031 at 09:00/);
  expect(textOf(await t.list(guest))).not.toContain("daily report");
  await t.slack.command({ text: "schedules", user: teammate, channel: t.slack.channels.private });
  await t.settled();
  expect(t.toldTo(teammate)).not.toContain("daily report");

  await t.slack.click(await t.list(teammate), "Delete", { user: teammate });
  await t.settled();
  expect(t.toldTo(teammate)).toContain("Only a schedule's owner");

  await t.slack.click(listed, "Run now");
  await t.settled();
  expect(await t.runs()).toHaveLength(1);
  await t.slack.click(listed, "Pause");
  await t.settled();
  expect(await t.at("2031-03-30T12:00Z")).toBe(1);

  await t.slack.openHome();
  await t.settled();
  expect(await t.slack.click(t.slack.home()!, "Resume")).toMatchObject({ acknowledged: true });
  await t.settled();
  expect(textOf(t.slack.home()!)).toMatch(/Next run: Monday.* 31 March/);
  expect(await t.at("2031-03-31T07:00Z")).toBe(2);

  await t.slack.click(await t.list(), "Delete");
  await t.settled();
  expect(await t.at("2031-04-01T07:00Z")).toBe(2);
  await t.slack.click(t.slack.home()!, "Run now");
  await t.settled();
  expect(await t.runs()).toHaveLength(2);
});

describe.skipIf(lacksRedis())("on three replicas", () => {
  test("each time is run once, also when Redis and the replicas restart", async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const t = await scheduled({ redisUrl: redis.url });
    await Promise.all([t.start(), t.start()]);
    expect(await t.at("2031-03-29T08:00Z")).toBe(1);

    await t.stop();
    await redis.restart();
    t.setClock("2031-04-02T12:00Z");
    await expect.poll(() => t.schedule().catch(() => undefined)).toBeDefined();
    await Promise.all([t.start(), t.start(), t.start()]);
    await t.quiet();
    expect(await t.runs()).toHaveLength(2);
    expect(await t.at("2031-04-03T07:00Z")).toBe(3);
    expect(t.slack.messages().filter((root) => textOf(root).includes("Scheduled run"))).toHaveLength(3);
  });
});
