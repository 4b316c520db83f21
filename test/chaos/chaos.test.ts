import { beforeAll, describe, expect, test } from "vitest";
import { lacksRedis } from "../support/redis.js";
import { lacksNative } from "../workspace/task.js";
import { budgetUsd, type Counts, count, tasksIn } from "./counts.js";
import { problemsIn } from "./figures.js";
import type { Records } from "./records.js";
import { type Outcome, runChaos } from "./run.js";
import { jobIn, requestFor } from "./script.js";

const noSandbox = await lacksNative();
const short = { seed: 1, tasks: 8, kills: 4, longestOutageMs: 2000, patienceMs: 90_000 };
const hangMs = 900_000;

describe.skipIf(noSandbox || lacksRedis())("a short chaos run on three replicas in HTTP mode", () => {
  test("loses and repeats nothing", { timeout: hangMs }, async () => {
    const outcome = await runChaos({ ...short, store: "redis", mode: "http", scheduleEvery: short.tasks });
    expect(problemsIn(outcome)).toEqual([]);
    expect(tasksIn(outcome.records).length).toBeGreaterThanOrEqual(short.tasks);
  });
});

describe.skipIf(noSandbox)("a short chaos run on one process", () => {
  let outcome: Outcome;
  beforeAll(
    async () =>
      void (outcome = await runChaos({ ...short, store: "embedded", mode: "socket", scheduleEvery: null })),
    hangMs,
  );

  test("loses and repeats nothing", () => {
    expect(problemsIn(outcome)).toEqual([]);
    expect(tasksIn(outcome.records).length).toBeGreaterThanOrEqual(short.tasks);
  });

  const accepted = (records: Records) => tasksIn(records).find(({ state }) => state === "Accepted")!;
  const approved = (records: Records) =>
    accepted(records).cards.find(({ text }) => text.includes("approved this."))!;

  function addSchedule(records: Records, runs: number) {
    const request = requestFor({ name: "daily", steps: 1, daily: "00:05" });
    const status = { ...accepted(records).status, ts: "0.0", text: `Job\nSchedule approved\n${request}` };
    records.cards.push(status, ...Array(runs).fill({ ...status, text: `Scheduled run of ${request}` }));
    records.updates.push({ ...status, atMs: 0 });
  }

  // Each is what the stand-ins would have recorded if Tiller had gone wrong in that way.
  test.for<[string, keyof Counts, (records: Records) => unknown]>([
    [
      "a click that vanished",
      "acknowledged inputs neither applied nor refused",
      (records) => records.clicks.push({ ...records.clicks[0]!, user: "U0GUEST", acknowledged: true }),
    ],
    [
      "a command that vanished",
      "acknowledged inputs neither applied nor refused",
      ({ sayings }) =>
        sayings.push({ kind: "command", thread: null, user: "U0REQUESTER", text: "Do job lost" }),
    ],
    [
      "a reply that vanished",
      "acknowledged inputs neither applied nor refused",
      (records) =>
        records.sayings.push({
          kind: "reply",
          thread: accepted(records).status.thread,
          user: "U0TEAMMATE",
          text: "Lost",
        }),
    ],
    [
      "a card that showed two decisions",
      "holds settled twice",
      (records) =>
        records.updates.push({ ts: approved(records).ts, text: "@U0TEAMMATE cancelled the task.", atMs: 0 }),
    ],
    [
      "work after the cancel had won",
      "holds settled twice",
      (records) => {
        const plan = approved(records);
        plan.text = plan.text.replace("approved this.", "cancelled the task.");
        records.updates = [];
      },
    ],
    ["a second deploy", "repeated actions", ({ deploys }) => deploys.push("one", "one")],
    [
      "a second comment",
      "outside calls repeated, unapproved or misreported",
      (records) => records.comments.push(accepted(records).id, accepted(records).id),
    ],
    [
      "a comment that nobody approved",
      "outside calls repeated, unapproved or misreported",
      (records) =>
        records.comments.push(tasksIn(records).find(({ status }) => !jobIn(status.text)?.calls)!.id),
    ],
    ["a schedule that never ran", "scheduled runs missed or repeated", (records) => addSchedule(records, 0)],
    ["a schedule that ran twice", "scheduled runs missed or repeated", (records) => addSchedule(records, 2)],
    ["a card posted again", "duplicate cards or uploads", (records) => records.cards.push(approved(records))],
    [
      "a second thread for one request",
      "duplicate cards or uploads",
      (records) => records.cards.push({ ...accepted(records).status, ts: "1.0", thread: "1.0" }),
    ],
    [
      "a file shared again",
      "duplicate cards or uploads",
      ({ cards }) => cards.push(cards.find(({ files }) => files.length > 0)!),
    ],
    [
      "a call beyond the budget",
      "budgets passed",
      (records) =>
        records.bills.unshift({ task: accepted(records).id, role: "writer", atMs: 0, usd: budgetUsd * 1.01 }),
    ],
    ["a button left waiting", "tasks not ended", (records) => approved(records).buttons.push("Approve")],
    [
      "a result that never came",
      "tasks not ended",
      (records) => accepted(records).cards.forEach((card) => (card.files = [])),
    ],
  ])("the counts would show %s", ([, name, spoil]) => {
    const records = structuredClone(outcome.records);
    spoil(records);
    expect(count(records)[name]).not.toEqual([]);
  });
});
