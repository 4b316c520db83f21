import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import { redisKeys } from "../../src/store/redis/commit.js";
import { formatVersion } from "../../src/store/store.js";
import { lacksRedis } from "../support/redis.js";
import { temporaryFolder } from "../support/store.js";
import { nodeAndGitOnly, protocols, startTiller } from "../support/tiller.js";
import { redisForTest, refusal, run } from "../support/commands.js";

/** `tiller start` with sound settings, but for these. */
async function start(changes: Record<string, string>, files: Record<string, string> = {}) {
  const slack = await startLocalSlack();
  onTestFinished(() => slack.close());
  const folder = temporaryFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const model = protocols.messages(slack.env.SLACK_API_URL);
  return run(
    ["start"],
    { ...slack.env, ...model, PATH: nodeAndGitOnly(), LOG_LEVEL: "warn", ...changes },
    folder,
  );
}

test.for<[string, Record<string, string>, RegExp]>([
  ["only some tokens", { SLACK_APP_TOKEN: "" }, /^SLACK_APP_TOKEN is missing/],
  ["a wrong bot token", { SLACK_BOT_TOKEN: "xoxb-wrong" }, /^Slack refused SLACK_BOT_TOKEN/],
  ["a wrong app token", { SLACK_APP_TOKEN: "xapp-wrong" }, /^Slack refused SLACK_APP_TOKEN/],
  ["no model key", { ANTHROPIC_API_KEY: "" }, /^No model is configured: set ANTHROPIC_API_KEY/],
])("%s stops start-up with one sentence", async ([, changes, sentence]) => {
  expect(await start(changes)).toEqual(refusal(sentence));
});

test.for<[string, Record<string, string>, RegExp]>([
  [
    "tiller.yml",
    { "tiller.yml": "limits:\n  rounds: 3\n" },
    /^tiller\.yml:2: limits\.rounds: .*Allowed here/,
  ],
  [
    "a role's name",
    { "tiller.yml": "models:\n  roles:\n    wirter: anthropic:claude-opus-5-5\n" },
    /^models\.roles\.wirter .*Allowed: .*writer/,
  ],
  [
    "a template",
    { "tiller.yml": "prompts: ours\n", "ours/inputs/intake.md": "{{ reqeust }}" },
    /intake\.md uses the unknown variable "reqeust"/,
  ],
])("a mistake in %s is named", async ([, files, sentence]) => {
  expect(await start({}, files)).toEqual(refusal(sentence));
});

test("a port that is in use is named", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const PORT = String((other.address() as AddressInfo).port);

  expect(await start({ PORT, TILLER_HOST: "127.0.0.1" })).toEqual(
    refusal(new RegExp(`port ${PORT} \\(EADDRINUSE\\): set PORT`)),
  );
});

test("a second process on one embedded store is refused, and the first works on", async () => {
  const first = await startTiller();

  expect(await run(["start"], first.env, first.folder)).toEqual(
    refusal(/^Another Tiller is already running/),
  );
  expect((await first.slack.command({ text: "help" })).acknowledged).toBe(true);
});

test("embedded data of a newer format is refused untouched", async () => {
  const folder = temporaryFolder();
  const file = join(folder, "tiller.db");
  const db = new Database(file);
  db.exec(`PRAGMA user_version = ${formatVersion + 1}`);
  db.close();
  const before = readFileSync(file);

  expect(await start({ TILLER_DATA_DIR: folder })).toEqual(refusal(/upgrade Tiller/));
  expect(readFileSync(file)).toEqual(before);
});

describe.skipIf(lacksRedis())("a Redis", () => {
  test("that would evict and forget is refused, with the settings to change", async () => {
    const redis = await redisForTest(["--maxmemory-policy", "allkeys-lru", "--appendonly", "no"]);

    expect(await start({ REDIS_URL: redis.url })).toEqual(
      refusal(/"appendonly yes" \(now no\) and "maxmemory-policy noeviction" \(now allkeys-lru\)/),
    );
  });

  test("with data of a newer format is refused untouched", async () => {
    const redis = await redisForTest();
    await redis.command("SET", redisKeys.format, String(formatVersion + 1));

    expect(await start({ REDIS_URL: redis.url })).toEqual(refusal(/upgrade Tiller/));
    expect(await redis.command("KEYS", "*")).toBe(redisKeys.format);
    expect(await redis.command("GET", redisKeys.format)).toBe(String(formatVersion + 1));
  });
});
