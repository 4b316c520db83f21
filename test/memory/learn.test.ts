import { Registry } from "prom-client";
import { describe, expect, it, vi } from "vitest";
import { say } from "../../src/text/sentence.js";
import { readStats } from "../../src/memory/stats.js";
import { openMemory } from "../../src/memory/open.js";
import { figuresOf } from "../../src/reports/figures.js";
import { registerMetrics } from "../../src/reports/prometheus.js";
import { dueIndex } from "../../src/runtime/work.js";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";
import { type Store, StoreUnavailable } from "../../src/store/store.js";
import { answer, fault, finding, report, requester, review, testRun } from "../core/samples.js";
import { temporaryFolder } from "../support/store.js";
import { saying } from "../support/text.js";
import { accept, approve, cancel, openWorld, reject, running, type Script } from "./world.js";

const byLabel = (figures: { label: string; value: string }[]) =>
  Object.fromEntries(figures.map(({ label, value }) => [label, value]));
const dueToLearn = async (store: Store) =>
  (await store.range(dueIndex("upkeep"), { limit: 100 })).filter(({ member }) => member.startsWith("learn/"));

/** Two rounds fail the same test, one fails review, and the fourth passes. */
function bumpy(): Script {
  let [checks, reviews] = [0, 0];
  return {
    result(effect, task) {
      if (effect.job.kind === "check" && ++checks <= 2)
        return answer("check", report([testRun(checks === 1 ? ["expires", "evicts"] : ["expires"])]));
      if (effect.job.kind === "review" && ++reviews === 1)
        return review(task, effect, { score: 50, issues: [finding("high"), finding("low")] });
      return undefined;
    },
  };
}

const stubborn: Script = {
  result(effect, task) {
    if (effect.job.kind !== "review") return undefined;
    const state = task.stage!.steps[0]!.state;
    const first = state.phase === "reviewing" && state.draft.round === 1;
    const issues = first ? [finding("high", "No approver is named")] : [];
    return review(task, effect, { score: first ? 40 : 45, issues }, "open");
  },
};

describe("metrics", () => {
  it("shows a rate without data as such", async () => {
    const figures = byLabel(await (await openWorld()).memory.stats("C1"));
    for (const label of ["Task success", "First-pass rate", "Mean rounds", "Stuck rate", "Cost"])
      expect(figures[label]).toBe("no data yet");
  });

  it("counts rounds, defects, cost and time, for the channel and overall", async () => {
    const { start, memory, clock } = await openWorld();
    const task = await start(bumpy());
    clock.nowMs += 120_000;
    await task.finish(approve, accept);
    const channel = { id: "C2", name: "other", shared: false };
    await (await start({ channel, cost: { microUsd: 0, unpricedTokens: 500 } })).finish(approve, accept);
    await (await start({ channel })).finish(cancel);

    const { spent, clock: worked } = await task.get();
    expect(spent.microUsd).toBe(110_000);
    expect(byLabel(await memory.stats("C1"))).toMatchObject({
      "Task success": "100% (1 of 1 task)",
      "First-pass rate": "0% (0 of 1 step)",
      "Mean rounds": "4.0 (1 step)",
      "Stuck rate": "0% (0 of 1 step)",
      "Pass rate by role": "writer 25% (1 of 4 rounds)",
      "Serious defects caught": "1 by review, 2 by tests",
      Cost: "$0.11",
      "Cost by stage": "build $0.10, no stage $0.0100",
      Time: `${worked.workedMs / 1000}.0 s working, 2.0 min waiting for people`,
    });
    const overall = byLabel(figuresOf(await memory.totals()));
    expect(overall).toMatchObject({
      "Task success": "67% (2 of 3 tasks)",
      Cost: "$0.13 + 3,000 unpriced tokens",
    });
    expect(byLabel(await memory.stats("C2"))["Cost by role"]).toContain("writer 500 unpriced tokens");
  });

  it("counts a task that ends twice once, by its latest ending", async () => {
    const { start, memory } = await openWorld();
    const task = await start({
      result: ({ job }, { quickAnswer }) =>
        job.kind === "intake" && !quickAnswer ? answer("intake", { decision: { kind: "quick" } }) : undefined,
    });
    await task.learn();
    expect((await memory.totals()).tasks).toMatchObject({ answered: 1, accepted: 0 });
    await task.finish({ name: "redo" }, approve, accept);
    expect((await memory.totals()).tasks).toMatchObject({ answered: 0, accepted: 1 });
  });

  it("reads the totals once for each scrape, and leaves them out while the store is down", async () => {
    const { start, memory } = await openWorld();
    const [registry, totals] = [new Registry(), vi.fn(() => memory.totals())];
    registerMetrics(registry, totals);
    await registry.metrics();
    await (await start(bumpy())).finish(approve, accept);
    await registry.metrics();
    const lines = (await registry.metrics()).split("\n");
    expect(lines).toContain('tiller_tasks_ended{outcome="accepted"} 1');
    expect(lines).toContain('tiller_rounds_total{role="writer",verdict="failed"} 3');
    expect(lines).toContain('tiller_role_cost_usd_total{role="writer"} 0.04');
    expect(lines).toContain("tiller_rounds_to_pass_total 4");
    expect(totals).toHaveBeenCalledTimes(3);
    totals.mockRejectedValue(new StoreUnavailable());
    expect(await registry.metrics()).not.toMatch(/^tiller_/m);
  });
});

describe("the failure archive", () => {
  it("keeps a stuck step once, and the task that was given up over it", async () => {
    const { start, memory, clock } = await openWorld();
    const task = await (await start(stubborn)).finish(approve, { name: "guide", reason: "Name the manager" });
    clock.nowMs += 1000;
    await task.finish(cancel);
    const diagnosis =
      "A round fixed none of the issues that it was given. Scores by round: 40, 45, 45, 45. Kept failing: line 1: No approver is named";
    expect(await memory.failures("C1", 10)).toMatchObject([
      { taskId: task.id, step: null, diagnosis: saying(`"draft" was stuck. ${diagnosis}`) },
      { title: "A policy", thread: "1.0", step: "draft", diagnosis: saying(diagnosis) },
    ]);
    expect(await memory.failures("C2", 10)).toEqual([]);
    expect(await memory.allFailures(1)).toHaveLength(1);
    expect(await memory.totals()).toMatchObject({ tasks: { failed: 1, cancelled: 0 }, steps: { stuck: 1 } });
    expect((await memory.lessons("C1", 10)).map(({ text }) => say(text))).toEqual([
      'Guidance for a stuck step in "A policy": draft → Name the manager',
      'A step got stuck in "A policy": draft → line 1: No approver is named',
    ]);
  });

  it("keeps a task that was given up at a red gate", async () => {
    const { start, memory } = await openWorld();
    const risks = [finding("high", "Nobody covers for the director")];
    const task = await start({
      stages: ["define", "build"],
      result: ({ job }) => (job.kind === "doubt" ? answer("doubt", { risks }) : undefined),
    });
    await task.finish(approve, approve, cancel);
    expect(await memory.allFailures(10)).toMatchObject([
      { step: null, diagnosis: saying("The build gate was red: Nobody covers for the director") },
    ]);
  });

  it("tells a task cancelled over a fault from one cancelled after its fault was cleared", async () => {
    const { start, memory } = await openWorld();
    const script: Script = {
      result: ({ job }, { mayReuse }) =>
        job.kind === "plan" && mayReuse ? fault("lasting", "Bad key.") : undefined,
    };
    await (await start(script)).finish({ name: "retry" }, cancel);
    const failing = await start(script);
    await failing.send({ type: "cancelled", by: requester });
    await failing.learn();
    expect(await memory.allFailures(10)).toMatchObject([
      { taskId: failing.id, diagnosis: saying("The plan job failed: Bad key.") },
    ]);
  });
});

describe("learning", () => {
  it("is due a little later while a task works, at once at its end, and not once done", async () => {
    const { start, store, clock } = await openWorld();
    const task = await start();
    expect((await dueToLearn(store))[0]!.score).toBeGreaterThan(clock.nowMs);
    await task.choose(cancel);
    expect((await dueToLearn(store))[0]!.score).toBe(clock.nowMs);
    await task.learn();
    expect(await dueToLearn(store)).toEqual([]);
  });

  it("counts each fact once, through lost replies and racing replicas", async () => {
    const [calm, rough] = [await openWorld(), await openWorld()];
    await (await calm.start(bumpy())).finish(approve, accept);
    const task = await rough.start(bumpy());
    const commit = rough.store.commit.bind(rough.store);
    vi.spyOn(rough.store, "commit").mockImplementationOnce(async (change) => {
      await commit(change);
      throw new StoreUnavailable("The reply was lost.");
    });
    await expect(task.learn()).rejects.toThrow("lost");
    for (const choice of [approve, accept]) {
      await task.choose(choice);
      await Promise.all([1, 2, 3].map(() => openMemory(rough.sources).handlers.learn!(task.id, running)));
    }
    expect(await rough.memory.totals()).toEqual(await calm.memory.totals());
  });

  it.each([
    ["moves on", 1],
    ["is deleted", 0],
  ])("is right when the task %s while its trail is read", async (what, stillDue) => {
    const { start, store, memory } = await openWorld();
    const task = await start(stubborn);
    await task.choose(approve);
    const events = store.events.bind(store);
    vi.spyOn(store, "events").mockImplementationOnce(async (key, skip) => {
      const read = await events(key, skip);
      await (what === "moves on" ? task.choose(cancel) : task.remove());
      return read;
    });
    await task.learn().catch(task.learn);
    expect(await dueToLearn(store)).toHaveLength(stillDue);
    expect(await memory.allFailures(10)).toHaveLength(stillDue);
  });

  it("forgets a task's text and keeps its counts", async () => {
    const { start, store, memory } = await openWorld();
    const failed = await (await start(stubborn)).finish(reject("Too long"), approve, cancel);
    const passed = await (await start({ cacheKey: "key" })).finish(approve, accept);
    const before = await memory.totals();
    const keys = ["cursor/T1", "failure/T1", "failure/T1/build/draft", "cache/C1/key"];
    const stored = async () => (await Promise.all(keys.map((key) => store.get(key)))).filter(Boolean);
    expect(await stored()).toHaveLength(keys.length);

    expect([await failed.remove(), await passed.remove()]).toEqual([true, true]);
    expect(await stored()).toEqual([]);
    expect([await memory.lessons("C1", 10), await store.range("failures/all", { limit: 10 })]).toEqual([
      [],
      [],
    ]);
    expect(await memory.totals()).toEqual(before);
  });

  it("can be read from a read-only store", async () => {
    const folder = temporaryFolder();
    const { start, store } = await openWorld({ store: await openEmbeddedStore(folder) });
    await (await start()).finish(approve, accept);
    const reader = await openEmbeddedStore(folder, { readOnly: true });
    expect((await readStats(reader, null)).tasks.accepted).toBe(1);
    await Promise.all([reader.close(), store.close()]);
  });
});
