import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { brief, faultless } from "../journeys/scripted-model.js";
import { press } from "../support/cards.js";
import { lacksRedis, type TestRedis } from "../support/redis.js";
import { filesHolding, temporaryFolder } from "../support/store.js";
import { nodeAndGitOnly, startTiller, threadOf, until } from "../support/tiller.js";
import { redisForTest, refusal, run, type Tiller } from "../support/commands.js";

/** Its model refuses any request about a canteen, and titles the others with a terminal's escape code. */
async function deskTiller(redis: TestRedis | null) {
  const vendor = await startVendorServer({
    answer(call) {
      if (call.prompt.includes("canteen")) return { fault: "refusal" };
      if (call.label?.role === "navigator-intake") return brief(["build"], { title: "Desk\u001B[2J rules" });
      return faultless({ ...call, ...call.label!, nth: 1 });
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({
    vendor: vendor.url,
    env: { PATH: nodeAndGitOnly(), ...(redis && { REDIS_URL: redis.url }) },
  });
  const cli = (...args: string[]) => run(args, tiller.env, tiller.folder);
  const json = async (...args: string[]) => JSON.parse((await cli(...args, "--json")).stdout);
  return { tiller, cli, json };
}

async function cancel({ slack }: Tiller, thread: ReturnType<typeof threadOf>) {
  await thread.click("task:cancelled");
  await slack.delivered();
  await thread.shows(/cancelled/i);
}

const folderOf = async (redis: TestRedis) => (await redis.command("CONFIG", "GET", "dir")).split("\n")[1]!;

/** Every key and value, read without Tiller's help. */
async function everythingStored({ folder }: Tiller, redis: TestRedis | null) {
  if (redis) {
    const dump = `local all = {}
      for _, key in ipairs(redis.call("KEYS", "*")) do
        local read = ({ string = {"GET", key}, hash = {"HGETALL", key}, list = {"LRANGE", key, 0, -1},
          set = {"SMEMBERS", key}, zset = {"ZRANGE", key, 0, -1} })[redis.call("TYPE", key).ok]
        if read then all[key] = redis.call(unpack(read)) end
      end
      return cjson.encode(all)`;
    return (await redis.command("EVAL", dump, "0")).replaceAll("\\/", "/");
  }
  const db = new Database(`file:${join(folder, ".tiller/tiller.db")}?mode=ro`);
  const tables = ["records", "events", "entries", "blobs"];
  const rows = tables.map((table) => db.prepare(`SELECT * FROM ${table}`).all());
  db.close();
  return JSON.stringify(rows, (_, value: unknown) =>
    value instanceof ArrayBuffer ? Buffer.from(value).toString() : value,
  );
}

for (const store of ["embedded", "Redis"]) {
  describe.skipIf(store === "Redis" && lacksRedis())(`beside a server on the ${store} store`, () => {
    const open = async () => (store === "Redis" ? redisForTest() : null);

    test("tasks are listed, counted, exported and deleted", async () => {
      const redis = await open();
      const { tiller, cli, json } = await deskTiller(redis);
      const failing = await tiller.command("Write the canteen menu.");
      await failing.card("choose:retry");
      await cancel(tiller, failing);
      const thread = await tiller.command("Write the desk rules.");
      await thread.click("choose:approve");
      await thread.card("choose:accept");

      const listing = (await cli("tasks")).stdout;
      expect(listing).toMatch(/waiting \(build\) +general +\$[\d.]+ +Desk.* rules\n.*cancelled/);
      expect(listing).not.toContain("\u001B");
      const [{ id }, { id: failedId }] = await json("tasks");
      expect(await cli("delete", id)).toEqual(refusal(/has not ended/));
      await thread.click("choose:accept");
      await expect.poll(() => json("stats")).toMatchObject({ tasks: { accepted: 1, failed: 1 } });
      expect((await cli("failures")).stdout).toMatch(new RegExp(`${failedId} .*canteen.*(refused|declined)`));

      const link = `https://acme.slack.com/archives/${thread.root.channel}/p${thread.root.ts.replace(".", "")}`;
      await cli("export", link);
      expect(readFileSync(join(tiller.folder, `tiller-${id}.html`), "utf8")).toContain(
        "Book a desk a day ahead",
      );

      expect(await everythingStored(tiller, redis)).toMatch(/desk rules/i);
      expect(await everythingStored(tiller, redis)).toContain(`task/${id}/`);
      for (const each of [id, failedId]) expect((await cli("delete", each)).stdout).toMatch(/^Deleted/);
      expect((await everythingStored(tiller, redis)).match(/.{0,200}(desk|canteen)/i)?.[0]).toBeUndefined();
      // Blobs are compressed, so they are looked for by their keys.
      expect(await everythingStored(tiller, redis)).not.toContain(`task/${id}/`);
      expect(
        filesHolding(redis ? await folderOf(redis) : tiller.folder, "Desk").filter((name) =>
          /\.(db|aof|rdb)/.test(name),
        ),
      ).toEqual([]);
      expect(await cli("export", id)).toEqual(refusal(/There is no task/));
      expect((await cli("stats")).stdout).toMatch(/Task success +50% \(1 of 2 tasks\)/);
    });

    test("a retention period deletes ended tasks, earlier ones too, and keeps open ones", async () => {
      const { tiller, json } = await deskTiller(await open());
      const [ended, waiting] = [
        await tiller.command("Write the desk rules."),
        await tiller.command("And more."),
      ];
      for (const thread of [ended, waiting]) await thread.card("choose:approve");
      await cancel(tiller, ended);
      expect(await json("tasks")).toHaveLength(2);

      writeFileSync(join(tiller.folder, "tiller.yml"), "retentionDays: 0.00002\n");
      await tiller.crash();
      await until(async () => expect(await json("tasks")).toMatchObject([{ thread: waiting.root.ts }]));

      await press(tiller.slack, await waiting.card("choose:cancel"), "choose:cancel");
      await until(async () => expect(await json("tasks")).toEqual([]));
    });
  });
}

test("a task can be deleted while no server runs", async () => {
  const { tiller, cli, json } = await deskTiller(null);
  const thread = await tiller.command("Write the desk rules.");
  await thread.card("choose:approve");
  await cancel(tiller, thread);
  await tiller.process.kill();

  const [{ id }] = await json("tasks");
  expect((await cli("delete", id)).stdout).toMatch(/^Deleted/);
  expect(await json("tasks")).toEqual([]);
});

test("where there is no data yet, a command says where it looked and creates nothing", async () => {
  const folder = temporaryFolder();

  expect((await run(["tasks"], {}, folder)).stdout).toMatch(/^There are no tasks in .*\.tiller/);
  expect((await run(["stats"], {}, folder)).stdout).toContain("no data yet");
  expect(readdirSync(folder)).toEqual([]);
});
