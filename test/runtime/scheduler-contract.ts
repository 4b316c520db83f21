import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { pino } from "pino";
import { expect, it, onTestFinished } from "vitest";
import type { SchedulerOptions } from "../../src/runtime/scheduler/dispatcher.js";
import { openScheduler } from "../../src/runtime/scheduler/scheduler.js";
import { watched } from "../../src/runtime/watched.js";
import { due, dueIndex, type Lane } from "../../src/runtime/work.js";
import { type Store, StoreUnavailable } from "../../src/store/store.js";

export interface Backend {
  store: Store;
  claimMs?: number;
}

export const concurrency = { inbox: 1, slack: 3, model: 2, workspace: 1, upkeep: 1 };

/** Polling is all but off and a claim outlasts the test, so that a missed wake-up or hand-over hangs it. */
export function replica({ store, claimMs = 600_000 }: Backend, options: Partial<SchedulerOptions> = {}) {
  const logged: string[] = [];
  const logger = pino({ level: "warn" }, { write: (line) => logged.push(line) });
  const scheduler = openScheduler({
    store,
    claimMs,
    concurrency,
    logger,
    pollMs: 3_600_000,
    retryMs: 5,
    ...options,
  });
  onTestFinished(() => scheduler.stop());
  const noticed = watched(store, scheduler);
  return {
    scheduler,
    logged,
    set: async (lane: Lane, id: string, atMs: number | null) => {
      await noticed.commit({ indexes: [due(lane, id, atMs)] });
    },
    drained: (lane: Lane) => expect.poll(() => store.range(dueIndex(lane), { limit: 1 })).toEqual([]),
  };
}

export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

export function many(lane: Lane, kind: string, count: number, atMs = 1) {
  return { indexes: Array.from({ length: count }, (_, n) => due(lane, `${kind}/${n}`, atMs + n)) };
}

/** What the scheduler must do on every store. `open` gives an empty store that lasts for the test. */
export function schedulerContract(open: () => Promise<Backend>) {
  it("runs what was due before it started, oldest first, and leaves the future alone", async () => {
    const backend = await open();
    const { scheduler, set } = replica(backend);
    await backend.store.commit(many("inbox", "work", 10_000, Date.now() + 3_600_000));
    await backend.store.commit({
      indexes: [due("inbox", "work/a", 3), due("inbox", "work/T1:C1/17.5", 1), due("inbox", "work/c", 2)],
    });
    const ran: string[] = [];
    await scheduler.start({
      async work(subject) {
        ran.push(subject);
        await set("inbox", `work/${subject}`, null);
      },
    });
    await expect.poll(() => ran).toEqual(["T1:C1/17.5", "c", "a"]);
  });

  it("runs noticed work, and timed work no sooner than its time", async () => {
    const { scheduler, set, drained } = replica(await open());
    const early: number[] = [];
    await scheduler.start({
      async at(subject) {
        early.push(Math.max(0, Number(subject) - Date.now()));
        await set("upkeep", `at/${subject}`, null);
      },
    });
    const nowMs = Date.now();
    for (const atMs of [nowMs + 200, nowMs, nowMs + 100]) await set("upkeep", `at/${atMs}`, atMs);
    await drained("upkeep");
    expect(early).toEqual([0, 0, 0]);
  });

  it("finds work that no commit announced", async () => {
    const backend = await open();
    const { scheduler, set, drained } = replica(backend, { pollMs: 20 });
    await scheduler.start({ work: (subject) => set("inbox", `work/${subject}`, null) });
    await set("inbox", "work/first", 1);
    await drained("inbox");
    expect(await backend.store.commit(many("inbox", "work", 1))).toBe(true);
    await drained("inbox");
  });

  it("works through a backlog once each, filling the lane and no more", async () => {
    const backend = await open();
    const { scheduler, set, drained } = replica(backend);
    await backend.store.commit(many("slack", "work", 600));
    const full = latch();
    const count = { running: 0, most: 0, runs: 0 };
    await scheduler.start({
      async work(subject) {
        count.runs++;
        count.most = Math.max(count.most, ++count.running);
        if (count.running === concurrency.slack) full.open();
        await full.opened;
        await set("slack", `work/${subject}`, null);
        count.running--;
      },
    });
    await drained("slack");
    expect(count).toMatchObject({ most: concurrency.slack, runs: 600 });
  });

  it("runs an id again while it is due, but never twice at once", async () => {
    const { scheduler, set, drained } = replica(await open());
    const trace: string[] = [];
    await scheduler.start({
      async work() {
        trace.push("start");
        const run = (trace.length + 1) / 2;
        if (run > 1) await set("slack", "work/a", null);
        if (run === 2) await set("slack", "work/a", Date.now());
        await setImmediate();
        trace.push("end");
      },
    });
    await set("slack", "work/a", 1);
    await expect.poll(() => trace).toEqual(["start", "end", "start", "end", "start", "end"]);
    await drained("slack");
  });

  it("keeps lanes apart, and drops work that was withdrawn while it waited", async () => {
    const { scheduler, set, drained } = replica(await open());
    const slow = latch();
    const ran: string[] = [];
    await scheduler.start({
      click: () => set("inbox", "click/a", null),
      async build(subject) {
        ran.push(subject);
        await slow.opened;
        await set("workspace", `build/${subject}`, null);
      },
    });
    for (const [n, name] of ["slow", "withdrawn", "last"].entries())
      await set("workspace", `build/${name}`, n);
    await set("inbox", "click/a", 9);
    await drained("inbox");
    await set("workspace", "build/withdrawn", null);
    slow.open();
    await drained("workspace");
    expect(ran).toEqual(["slow", "last"]);
  });

  it("logs and retries a handler that throws, and rides out an unavailable store", async () => {
    const { scheduler, set, drained, logged } = replica(await open());
    const faults = [new Error("a bug"), new StoreUnavailable("an outage")];
    await scheduler.start({
      async work() {
        const fault = faults.shift();
        if (fault) throw fault;
        await set("inbox", "work/a", null);
      },
    });
    await set("inbox", "work/a", 1);
    await drained("inbox");
    expect(logged).toEqual([expect.stringContaining("a bug"), expect.stringContaining("an outage")]);
  });

  it("keeps failing and unknown work without spinning on it or blocking the rest", async () => {
    const backend = await open();
    const { scheduler, set, logged } = replica(backend, { retryMs: 30_000 });
    await backend.store.commit(many("inbox", "broken", 3));
    await backend.store.commit(many("inbox", "toString", 2));
    const done = latch();
    await scheduler.start({
      broken: () => Promise.reject(new Error("a bug")),
      async work() {
        await set("inbox", "work/a", null);
        done.open();
      },
    });
    await expect.poll(() => logged.length).toBe(5);
    await set("inbox", "work/a", Date.now());
    await done.opened;
    expect(logged.filter((line) => line.includes("no handler"))).toHaveLength(2);
    expect(await backend.store.range(dueIndex("inbox"), { limit: 9 })).toHaveLength(5);
  });

  it("lets the event loop turn between runs", async () => {
    const { scheduler, set } = replica(await open());
    let runs = 0;
    await scheduler.start({
      async again() {
        runs++;
      },
    });
    await set("inbox", "again/a", 1);
    await expect.poll(() => runs).toBeGreaterThan(20);
  });

  it("signals running work on stop, waits for it, and leaves it to the next scheduler", async () => {
    const backend = await open();
    const first = replica(backend);
    const trace: string[] = [];
    await first.scheduler.start({
      async work(subject, stopping) {
        trace.push(`start ${subject}`);
        await once(stopping, "abort");
        await setImmediate();
        trace.push(`end ${subject}`);
      },
    });
    await first.set("inbox", "work/a", 1);
    await first.set("inbox", "work/b", 2);
    await expect.poll(() => trace).toEqual(["start a"]);
    await first.scheduler.stop();
    expect(trace).toEqual(["start a", "end a"]);

    const next = replica(backend);
    await next.scheduler.start({ work: (subject) => next.set("inbox", `work/${subject}`, null) });
    await next.drained("inbox");
  });

  it("stops although a handler ignores the signal", async () => {
    const { scheduler, set } = replica(await open(), { graceMs: 10 });
    const started = latch();
    await scheduler.start({ hang: () => new Promise(() => started.open()) });
    await set("inbox", "hang/a", 1);
    await started.opened;
    await expect(scheduler.stop()).resolves.toBeUndefined();
  });
}
