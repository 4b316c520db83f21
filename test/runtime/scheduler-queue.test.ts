import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { queueScheduler } from "../../src/runtime/schedulers/queue.js";
import type { SchedulerOptions } from "../../src/runtime/schedulers/dispatcher.js";
import { openRedisStore } from "../../src/store/redis/store.js";
import { lacksRedis, startRedis } from "../support/redis.js";
import { concurrency, latch, many, replica, schedulerContract } from "./scheduler-contract.js";

/** By default a lock outlasts the test, so work that is not handed over hangs it. */
async function open(lockMs = 600_000) {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const store = await openRedisStore(redis.url, { logger: pino({ level: "silent" }) });
  onTestFinished(() => store.close());
  const create = (options: SchedulerOptions) => queueScheduler({ ...options, redisUrl: redis.url, lockMs });
  return { redis, store, create };
}

/** A replica in another process. Resolves once it is inside a handler, which ends only on SIGTERM. */
async function busyProcess(redisUrl: string) {
  const script = `
    import { pino } from "pino";
    import { queueScheduler } from "${new URL("../../dist/runtime/schedulers/queue.js", import.meta.url).href}";
    import { openRedisStore } from "${new URL("../../dist/store/redis/store.js", import.meta.url).href}";
    const [redisUrl, logger] = [process.argv[1], pino({ level: "silent" })];
    const store = await openRedisStore(redisUrl, { logger });
    const concurrency = ${JSON.stringify(concurrency)};
    const scheduler = queueScheduler({ store, redisUrl, logger, concurrency, lockMs: 500 });
    process.on("SIGTERM", () => scheduler.stop().then(() => store.close()));
    await scheduler.start({
      work: (_, stopping) => new Promise((end) => { stopping.onabort = end; console.log("working"); }),
    });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, redisUrl], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  onTestFinished(() => void child.kill("SIGKILL"));
  await Promise.race([once(child.stdout, "data"), exited]);
  expect(child.exitCode).toBeNull();
  return {
    async end(signal: NodeJS.Signals) {
      child.kill(signal);
      await exited;
      return child.exitCode;
    },
  };
}

/** A way to Redis whose open connections can fall silent without closing, as in a failover. */
async function relayTo(redisUrl: string) {
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(redisUrl).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
    silence: () => sockets.forEach((socket) => socket.unpipe()),
  };
}

describe.skipIf(lacksRedis())("the queue scheduler", () => {
  schedulerContract(open);

  it.each([
    ["model", concurrency.model],
    ["slack", 2 * concurrency.slack],
  ] as const)("shares the %s lane between two replicas, %i at a time and once each", async (lane, places) => {
    const backend = await open();
    await backend.store.commit(many(lane, "work", 40));
    const replicas = [replica(backend, { pollMs: 20 }), replica(backend, { pollMs: 20 })];
    const release = latch();
    const count = { running: 0, most: 0, runs: 0 };
    for (const { scheduler, set } of replicas) {
      await scheduler.start({
        async work(subject) {
          count.runs++;
          count.most = Math.max(count.most, ++count.running);
          await release.opened;
          await set(lane, `work/${subject}`, null);
          count.running--;
        },
      });
    }
    await expect.poll(() => count.running).toBeGreaterThanOrEqual(places);
    await setTimeout(100);
    release.open();
    await replicas[0]?.drained(lane);
    expect(count).toMatchObject({ most: places, runs: 40 });
  });

  it("rebuilds a flushed queue, and does not overlap the run that lost its job", async () => {
    const backend = await open();
    const { scheduler, set, drained } = replica(backend, { pollMs: 20 });
    await backend.store.commit(many("model", "work", 5));
    const release = latch();
    const ran: string[] = [];
    await scheduler.start({
      async work(subject) {
        ran.push(subject);
        if (subject === "0") await release.opened;
        await set("model", `work/${subject}`, null);
      },
    });
    await expect.poll(() => ran).toHaveLength(5);
    const flush =
      "for _, key in ipairs(redis.call('KEYS', 'tiller:data:queue:*')) do redis.call('DEL', key) end";
    await backend.redis.command("EVAL", flush, "0");
    await backend.store.commit({ indexes: many("model", "work", 7).indexes.slice(5) });
    await expect
      .poll(() => backend.redis.command("LRANGE", "tiller:data:queue:model:active", "0", "-1"))
      .toBe("id-work%2F0");
    // The flush may have come between a poll's look at the limit and its adding of the job.
    await expect
      .poll(() => backend.redis.command("HGET", "tiller:data:queue:model:meta", "concurrency"))
      .toBe("2");
    release.open();
    await drained("model");
    expect(ran.toSorted()).toEqual(["0", "1", "2", "3", "4", "5", "6"]);
  });

  it("puts the shared limit back before any work enters a flushed queue", async () => {
    const backend = await open();
    const { scheduler, set, drained } = replica(backend, { pollMs: 3_600_000 });
    const limits: string[] = [];
    await scheduler.start({
      async work(subject) {
        limits.push(await backend.redis.command("HGET", "tiller:data:queue:model:meta", "concurrency"));
        await set("model", `work/${subject}`, null);
      },
    });
    for (const id of ["work/before", "work/after"]) {
      await set("model", id, 0);
      await drained("model");
      await backend.redis.command("DEL", "tiller:data:queue:model:meta");
    }
    expect(limits).toEqual(["2", "2"]);
  });

  it("resumes work however often its replica is killed", async () => {
    const backend = await open(500);
    await backend.store.commit(many("model", "work", 1));
    for (let kills = 0; kills < 3; kills++) await (await busyProcess(backend.redis.url)).end("SIGKILL");
    const { scheduler, set, drained } = replica(backend);
    await scheduler.start({ work: () => set("model", "work/0", null) });
    await drained("model");
    expect(await backend.redis.command("XRANGE", "tiller:data:queue:model:events", "-", "+")).not.toContain(
      "failed",
    );
  });

  it.each(["kill", "freeze"] as const)("finishes its work after a Redis %s", async (fault) => {
    const backend = await open(500);
    const { scheduler, set, drained } = replica(backend, { pollMs: 50 });
    await backend.store.commit(many("slack", "work", 20));
    const [started, outage] = [latch(), latch()];
    const ran = new Set<string>();
    await scheduler.start({
      async work(subject) {
        started.open();
        await outage.opened;
        ran.add(subject);
        await set("slack", `work/${subject}`, null);
      },
      click: () => set("inbox", "click/a", null),
    });
    await started.opened;
    await backend.redis[fault]();
    outage.open();
    // Long enough for locks to run out and for BullMQ to give up its idle connections.
    await setTimeout(3500);
    await backend.redis[fault === "kill" ? "restart" : "thaw"]();
    await drained("slack");
    await set("inbox", "click/a", 1);
    await drained("inbox");
    expect(ran.size).toBe(20);
  });

  it("carries on after its connections fall silent for good", async () => {
    const { redis, store } = await open();
    const relay = await relayTo(redis.url);
    const create = (options: SchedulerOptions) =>
      queueScheduler({ ...options, redisUrl: relay.url, lockMs: 1000 });
    const { scheduler, set, drained } = replica({ store, create }, { pollMs: 50 });
    const ran = new Set<string>();
    await store.commit(many("model", "work", 6));
    await scheduler.start({
      async work(subject) {
        if (ran.size === 1) relay.silence();
        ran.add(subject);
        await set("model", `work/${subject}`, null);
      },
      click: () => set("inbox", "click/a", null),
    });
    await drained("model");
    await set("inbox", "click/a", 1);
    await drained("inbox");
    expect(ran.size).toBe(6);
  });

  it.each([
    ["up", "thaw"],
    ["dead", "kill"],
    ["frozen", "freeze"],
  ] as const)("lets its process end by itself while Redis is %s", async (_, fault) => {
    const { redis, store } = await open();
    await store.commit(many("model", "work", 1));
    const busy = await busyProcess(redis.url);
    await redis[fault]();
    expect(await busy.end("SIGTERM")).toBe(0);
  });
});
