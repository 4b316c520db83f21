import { expect, test } from "vitest";
import { portOf, redisForTest, run } from "../support/commands.js";
import { lacksRedis } from "../support/redis.js";
import { example, startTiller, unpaced } from "../support/tiller.js";

const token = "0123456789abcdef";

test.skipIf(lacksRedis())(
  "on a full Redis, Tiller starts, is not ready, deletes, and then carries on",
  async () => {
    const redis = await redisForTest();
    const env = {
      ...unpaced,
      REDIS_URL: redis.url,
      PORT: "0",
      TILLER_HOST: "127.0.0.1",
      TILLER_METRICS_TOKEN: token,
    };
    const tiller = await startTiller({ env });
    const cli = (...args: string[]) => run(args, tiller.env, tiller.folder);
    const status = async (path: string, headers = {}) =>
      (await fetch(`http://127.0.0.1:${await portOf(tiller.process)}${path}`, { headers })).status;
    const ended = await tiller.command(example("leave-policy").request);
    await ended.card("choose:assume");
    await ended.click("task:cancelled");
    await ended.ended();
    const [{ id }] = JSON.parse((await cli("tasks", "--json")).stdout) as [{ id: string }];
    const waiting = await tiller.command(example("leave-policy").request);
    await waiting.card("choose:assume");

    await redis.command("CONFIG", "SET", "maxmemory", "1");
    await tiller.crash();
    expect(await status("/readyz")).toBe(503);
    expect(await status("/metrics")).toBe(401);
    expect(await status("/metrics", { authorization: `Bearer ${token}` })).toBe(200);
    expect((await cli("doctor")).stdout).toMatch(/FAIL.*cannot be written.*OOM/);
    expect((await cli("delete", id)).stdout).toMatch(/^Deleted.*\n?$/);

    await redis.command("CONFIG", "SET", "maxmemory", "0");
    expect(await status("/readyz")).toBe(200);
    await waiting.click("choose:assume");
    await waiting.card("choose:approve");
  },
);
