import { say } from "../../src/text/sentence.js";
import { describe, expect, it } from "vitest";
import { hourMs, minuteMs } from "../../src/core/policy.js";
import { nothing } from "../../src/core/kernel/spend.js";
import { brief, finding, numbers, outage, step, usd } from "./samples.js";
import { gap, given, grows, reviews } from "./scenario.js";

const steps = (count: number, prefix = "s") => numbers(count).map((n) => step(`${prefix}${n}`));
const growing = (count: number) => ({ "tools a": [gap], grow: [grows({ steps: steps(count, "extra") })] });
const budgetOf = (dollars: number) => ({ ...usd(dollars), unpricedTokens: 2_000_000 });
const twoDollars = { startingBudgetUsd: 2, budgetCeilingUsd: 2 };

describe("growth", () => {
  it("of five steps runs without approval, and the thread is told", () => {
    const t = given({ first: growing(5) }).click("approve");
    expect([t.posts("growth").length, t.waitingOn]).toEqual([1, ["result"]]);
  });

  it("of six steps holds before any of them starts, and offers what there is", () => {
    const t = given({ first: growing(6) }).click("approve");
    expect(t.hold("limit").subject).toMatchObject({
      limit: "growth",
      delivery: { drafts: [{ tree: "half-done" }] },
    });
    expect(t.begun("work")).toHaveLength(1);
    expect(t.click("continue").waitingOn).toEqual(["result"]);
  });

  it("holds past thirty steps in all", () => {
    const t = given({ plans: [[step("a"), ...steps(29)]], first: growing(1) }).click("approve");
    expect([t.waitingOn, t.begun("work extra1")]).toEqual([["limit"], []]);
  });

  it("cannot depend on the step that waits for it", () => {
    const t = given({
      first: { tools: [gap] },
      always: { grow: grows({ steps: [step("x", { needs: ["a"] })] }) },
    });
    expect(say(t.click("approve").hold("fault").subject.cause)).toContain('cannot depend on "a"');
  });

  it("still needs approval for a risky step", () => {
    const t = given({ first: { tools: [gap], grow: [grows({ steps: [step("x", { risky: true })] })] } });
    expect(t.click("approve").waitingOn).toEqual(["risky"]);
  });
});

describe("time", () => {
  it("holds a stage after 60 minutes of work, and continuing renews the allowance", () => {
    const t = given({ effectMs: 15 * minuteMs }).click("approve");
    expect(t.hold("limit").subject).toMatchObject({ limit: "stageTime", reached: 60 });
    expect(t.click("continue").waitingOn).toEqual(["result"]);
  });

  it("holds a task after four hours of work", () => {
    const t = given({
      brief: brief(["frame", "explore", "define", "design", "build"]),
      effectMs: 8 * minuteMs,
    });
    // It is noticed between the jobs of a stage's steps, so a little late.
    const { limit, reached } = t.click("approveAll").hold("limit").subject;
    expect([limit, reached >= 240 && reached <= 264]).toEqual(["taskTime", true]);
  });

  it("does not count waiting for people, or downtime", () => {
    const t = given({ stalled: ["work"], effectMs: 0 })
      .wait(50)
      .click("approve")
      .wait(50);
    t.send({ type: "effectLost", effectId: t.begun("work")[0]?.id ?? 0 });
    expect([t.release().waitingOn, t.task.clock.workedMs]).toEqual([["result"], 0]);
  });

  it("counts a long call once and in full, though short ones came and went beside it", () => {
    const t = given({ stalled: ["work"], effectMs: 0 })
      .click("approve")
      .wait(0.5);
    t.say("How is it going?", undefined, true);
    expect(t.wait(0.25).release().task.clock.workedMs).toBe(45 * minuteMs);
  });
});

describe("money", () => {
  it.each([
    [1, 0.75, 5],
    [10, 5.25, 10.5],
  ])("grants twice the estimate, and at least five dollars: %d steps", (count, estimate, budget) => {
    const t = given({ plans: [steps(count)], stalled: ["work"] });
    expect(t.hold("plan").subject.grant).toMatchObject({ estimate: usd(estimate), budget: budgetOf(budget) });
    expect([t.task.budget, t.click("approve").task.budget]).toEqual([budgetOf(5), budgetOf(budget)]);
  });

  it("estimates the whole route, and grants at most the ceiling", () => {
    const t = given({
      brief: brief(["design", "build"]),
      policy: { typical: { step: usd(20), stage: usd(1), millionInputTokens: usd(10) } },
    });
    expect(t.hold("plan").subject.grant).toMatchObject({ estimate: usd(42), budget: budgetOf(50) });
  });

  it("is shared by parallel workers: calls wait for those in flight, and the task holds when there are none", () => {
    const t = given({ limits: twoDollars, plans: [steps(4)], worstCase: usd(0.6), stalled: ["work"] }).click(
      "approve",
    );
    expect([t.begun("work").length, t.waitingOn]).toEqual([2, []]);
    expect([t.release().waitingOn, t.task.spent]).toEqual([["budget"], usd(1.5)]);
  });

  it("is extended by a click, by the estimated remainder", () => {
    const t = given({ limits: twoDollars, worstCase: usd(0.8) }).click("approve");
    expect(t.hold("budget").subject.extension).toEqual(usd(0.75));
    expect(t.click("continue").task.budget).toEqual(budgetOf(2.75));
  });

  it("charges lost work its reservation, and its late result changes nothing", () => {
    const t = given({ worstCase: usd(1), stalled: ["intake"] });
    const effectId = t.begun("intake")[0]?.id ?? 0;
    t.send({ type: "effectLost", effectId });
    const late = {
      type: "effectFinished",
      effectId,
      result: { type: "outOfRoom", refusedTokens: null, cause: "Too long." },
      cost: usd(0.1),
      call: null,
      cacheKey: null,
    } as const;
    expect([t.send(late), t.task.spent, t.begun("intake").length]).toEqual([
      { reason: "ignored" },
      usd(1),
      2,
    ]);
  });

  it("budgets a model without a price in tokens", () => {
    const t = given({ worstCase: { microUsd: 0, unpricedTokens: 1_500_000 } });
    expect(t.hold("budget").subject.spent).toEqual({ microUsd: 0, unpricedTokens: 750_000 });
  });

  it("stops at the installation's daily budget, and names the setting", () => {
    const t = given();
    t.today = { spent: usd(500), reserved: nothing };
    expect(say(t.click("approve").hold("fault").subject.cause)).toContain("limits.dailyBudgetUsd");
    expect(t.begun("work")).toEqual([]);
  });
});

describe("a model call", () => {
  const call = { least: usd(0.5), meter: { input: usd(0.1), perSecond: usd(0.01) } };
  const calling = (worstCase: number, startingBudgetUsd = 5) =>
    given({
      worstCase: usd(worstCase),
      call,
      limits: { startingBudgetUsd },
      stalled: ["intake"],
      effectMs: 0,
    });

  it.each([
    [5, { phase: "running", reserved: usd(3) }],
    [2, { phase: "running", reserved: usd(2) }],
    [0.4, { phase: "starved", needs: usd(0.5) }],
  ])("reserves what is left of $%d, and asks only below its least", (budget, state) => {
    expect(calling(3, budget).task.effects).toMatchObject([{ state }]);
  });

  it.each([
    [10, 0.2],
    [3600, 3],
  ])("that is lost after %d seconds is charged for its time, up to its reservation", (seconds, charge) => {
    const t = calling(3);
    t.atMs += seconds * 1000;
    t.send({ type: "effectLost", effectId: t.begun("intake")[0]?.id ?? 0 });
    expect(t.task.spent).toEqual(usd(charge));
  });
});

describe("an outage", () => {
  const down = (times: number) => ({ work: numbers(times).map(() => outage) });
  const free = { worstCase: nothing, effectMs: 0 };

  it("is one notice for all the calls that meet it, and they carry on by themselves", () => {
    const t = given({ ...free, plans: [steps(3)], first: down(36) }).click("approve");
    expect([t.posts("outage").length, t.waitingOn]).toEqual([1, ["result"]]);
  });

  it.each([
    [nothing, 1],
    [usd(0.01), 10],
  ])("whose attempts cost up to %j is tried every %d minutes", (worstCase, minutes) => {
    const t = given({ worstCase, effectMs: 0, first: down(9) }).click("approve");
    const [last = 0, before = 0] = t
      .begun("work")
      .map(({ dueAtMs }) => dueAtMs)
      .toReversed();
    expect(last - before).toBe(minutes * minuteMs);
  });

  it.each([
    [7, 0, ["fault"]],
    [1, 1, ["plan"]],
  ])("after %d of eight attempts were lost to restarts gets %d notices", (restarts, notices, waitingOn) => {
    const restart = {
      type: "fault",
      fault: { ...outage.fault, outage: false, restart: true },
      transcript: null,
    };
    const intake = numbers(8).map((n) => (n <= restarts ? restart : outage));
    const t = given({ ...free, first: { intake } });
    expect([t.posts("outage").length, t.waitingOn]).toEqual([notices, waitingOn]);
  });

  it("counts a lost attempt as a restart", () => {
    const t = given({ stalled: ["intake"] });
    t.send({ type: "effectLost", effectId: t.begun("intake")[0].id });
    expect(t.task.effects).toMatchObject([{ faults: { count: 1, restarts: 1 } }]);
  });

  it("goes to a person after pauseAfterHours", () => {
    const t = given({ ...free, limits: { pauseAfterHours: 2 }, always: { intake: outage } });
    expect([t.posts("outage").length, t.waitingOn, Math.floor(t.atMs / hourMs)]).toEqual([1, ["fault"], 2]);
  });
});

describe("the record", () => {
  it("folds the decision log to a line for each step and the newest entries", () => {
    const t = given({ stalled: ["work"] }).click("approve");
    for (const n of numbers(9)) t.steer(`Change ${n} ${"in detail ".repeat(40)}`, "nothing");
    const log = t.task.stage?.log;
    expect(log?.checkpoint).toEqual(["a (writer): working"]);
    expect(log?.entries.join("").length).toBeLessThanOrEqual(2400);
    expect(log?.entries.at(-1)).toContain("Change 9");
    expect(JSON.stringify(t.read(log?.folded ?? ""))).toContain("Change 1");
  });

  it("carries every open issue, the serious ones first", () => {
    const issues = [finding("high"), ...numbers(9).map(() => finding("low"))];
    const t = given({ always: { review: reviews({ issues }, "open") } }).click("approve");
    const { open } = t.hold("diagnosis").subject;
    expect([open.length, open.slice(0, 3)]).toEqual([30, ["3.1", "2.1", "1.1"]]);
  });

  it("stays at a few kilobytes through eight stages of six reworked steps, however wordy the models", () => {
    const sizes: number[] = [];
    const wordy = reviews({ issues: [finding("high", "word ".repeat(2000))] });
    const passing = reviews({});
    const t = given({
      limits: { startingBudgetUsd: 50 },
      brief: brief(["frame", "explore", "define", "design", "build", "verify", "deliver", "reflect"]),
      plans: numbers(8).map((n) => steps(6, `stage${n}-`)),
      always: {
        review: (task, effect) => {
          sizes.push(JSON.stringify(task).length);
          return (sizes.length % 3 === 0 ? passing : wordy)(task, effect);
        },
      },
    });
    t.click("approveAll");
    for (let clicks = 0; clicks < 20 && !t.ending; clicks++)
      t.click(t.waitingOn.includes("diagnosis") ? "acceptBest" : t.hold("result").choices[0]);
    expect(t.ending).toBe("accepted");
    expect(Math.max(...sizes)).toBeLessThan(9000);
    expect(JSON.stringify(t.task).length).toBeLessThan(3600);
  });
});
