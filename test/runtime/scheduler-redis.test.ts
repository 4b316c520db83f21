import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { watched } from "../../src/runtime/watched.js";
import { due } from "../../src/runtime/work.js";
import { openRedisStore } from "../../src/store/redis/store.js";
import { type Store, StoreUnavailable } from "../../src/store/store.js";
import { lacksRedis, startRedis } from "../support/redis.js";
import { concurrency, latch, many, replica, schedulerContract } from "./scheduler-contract.js";

async function open(claimMs?: number) {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const store = await openRedisStore(redis.url, { logger: pino({ level: "silent" }) });
  onTestFinished(() => store.close());
  return { redis, store, claimMs };
}

/** A replica in another process. Resolves once it is inside a handler, which ends only on SIGTERM. */
async function busyProcess(redisUrl: string) {
  const script = `
    import { pino } from "pino";
    import { openScheduler } from "${new URL("../../dist/runtime/scheduler/scheduler.js", import.meta.url).href}";
    import { openRedisStore } from "${new URL("../../dist/store/redis/store.js", import.meta.url).href}";
    const [redisUrl, logger] = [process.argv[1], pino({ level: "silent" })];
    const store = await openRedisStore(redisUrl, { logger });
    const concurrency = ${JSON.stringify(concurrency)};
    const scheduler = openScheduler({ store, logger, concurrency, claimMs: 500 });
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

describe.skipIf(lacksRedis())("the scheduler on Redis", () => {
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

  it("keeps its work from another replica for far longer than one claim", async () => {
    const backend = await open(2000);
    const release = latch();
    const ran: number[] = [];
    await backend.store.commit(many("slack", "work", 1));
    const replicas = [replica(backend), replica(backend, { pollMs: 20 })];
    for (const [at, { scheduler, set }] of replicas.entries()) {
      await scheduler.start({
        async work() {
          ran.push(at);
          await release.opened;
          await set("slack", "work/0", null);
        },
      });
      await expect.poll(() => ran).toEqual([0]);
    }
    await setTimeout(4500);
    release.open();
    await replicas[0]?.drained("slack");
    expect(ran).toEqual([0]);
    await expect.poll(() => backend.redis.command("KEYS", "*claims*")).toBe("");
  });

  it("leaves a live replica its work after an outage in which every claim ran out", async () => {
    const backend = await open(4000);
    let down = false;
    const through = (lateMs: number): Store => ({
      ...watched(backend.store, { notice() {} }),
      async claim(index, claim) {
        if (down || performance.now() < backAtMs + lateMs) throw new StoreUnavailable();
        return backend.store.claim(index, claim);
      },
    });
    let backAtMs = -Infinity;
    const release = latch();
    const ran: number[] = [];
    await backend.store.commit(many("slack", "work", 1));
    for (const [at, lateMs] of [100, 0].entries()) {
      await replica(backend, { store: through(lateMs), pollMs: 20 }).scheduler.start({
        async work() {
          ran.push(at);
          await release.opened;
        },
      });
      await expect.poll(() => ran).toEqual([0]);
    }
    down = true;
    await setTimeout(4200);
    [down, backAtMs] = [false, performance.now()];
    await setTimeout(1500);
    expect(ran).toEqual([0]);
    await backend.store.commit({ indexes: [due("slack", "work/0", null)] });
    release.open();
  });

  it("takes a dead replica's work although Redis's clock has been set back", async () => {
    const backend = await open(500);
    await backend.store.commit(many("model", "work", 1));
    const claim = JSON.stringify({ untilMs: Date.now() + 3_600_000, members: ["work/0"] });
    await backend.redis.command("HSET", "tiller:data:claims:due/model", "dead", claim);
    const { scheduler, set, drained } = replica(backend);
    await scheduler.start({ work: () => set("model", "work/0", null) });
    await drained("model");
    await expect.poll(() => backend.redis.command("KEYS", "*claims*")).toBe("");
  });

  it("does not overlap a run whose claim was lost, and claims it again", async () => {
    const backend = await open();
    const { scheduler, set, drained } = replica(backend, { pollMs: 20 });
    await backend.store.commit(many("model", "work", 1));
    const release = latch();
    let runs = 0;
    await scheduler.start({
      async work() {
        runs++;
        await release.opened;
        await set("model", "work/0", null);
      },
    });
    await expect.poll(() => runs).toBe(1);
    const claims = "tiller:data:claims:due/model";
    expect(await backend.redis.command("DEL", claims)).toBe("1");
    await expect.poll(() => backend.redis.command("HLEN", claims)).toBe("1");
    release.open();
    await drained("model");
    expect(runs).toBe(1);
  });

  it("resumes work however often its replica is killed", async () => {
    const backend = await open(500);
    await backend.store.commit(many("model", "work", 1));
    for (let kills = 0; kills < 3; kills++) await (await busyProcess(backend.redis.url)).end("SIGKILL");
    const { scheduler, set, drained } = replica(backend);
    await scheduler.start({ work: () => set("model", "work/0", null) });
    await drained("model");
    await expect.poll(() => backend.redis.command("KEYS", "*claims*")).toBe("");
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
    // Long enough for the claims to run out.
    await setTimeout(1000);
    await backend.redis[fault === "kill" ? "restart" : "thaw"]();
    await drained("slack");
    await set("inbox", "click/a", 1);
    await drained("inbox");
    expect(ran.size).toBe(20);
  });

  it("carries on after its connections fall silent for good", async () => {
    const { redis, store } = await open();
    const relay = await relayTo(redis.url);
    const relayed = await openRedisStore(relay.url, { logger: pino({ level: "silent" }), deadlineMs: 1000 });
    onTestFinished(() => relayed.close());
    const { scheduler, set, drained } = replica({ store }, { store: relayed, pollMs: 50 });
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
