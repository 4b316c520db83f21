import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import type { VendorAnswer, VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { json, tool } from "../journeys/scripted-model.js";
import { startGitHub } from "../support/github.js";
import { lacksRedis } from "../support/redis.js";
import { temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { protocols, startTiller } from "../support/tiller.js";
import { lacksNative } from "../workspace/task.js";
import { redisForTest, run } from "../support/commands.js";

const noNative = await lacksNative();

const able = ({ turns }: VendorCall): VendorAnswer =>
  turns.length === 1 ? tool("read", { path: "note.txt" }) : json({ decision: { kind: "quick" } });

async function vendorUrl(answer = able) {
  const vendor = await startVendorServer({ apiKey: "dummy", answer });
  onTestFinished(() => vendor.close());
  return vendor.url;
}

function doctor(env: Record<string, string>, config: object = {}) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "tiller.yml"), stringify(config));
  return run(["doctor"], env, folder);
}

test("with nothing set, it says what to set, fails nothing and creates nothing", async () => {
  const folder = temporaryFolder();
  const { code, stdout } = await run(["doctor"], {}, folder);

  expect(stdout).toMatch(/^note +Slack .*SLACK_BOT_TOKEN/m);
  expect(stdout).toMatch(/^note +Models .*ANTHROPIC_API_KEY/m);
  expect(code).toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});

test("it passes a sound installation beside its server", async () => {
  const { env, folder } = await startTiller({ vendor: await vendorUrl() });
  const { code, stdout } = await run(["doctor"], env, folder);

  for (const line of [/every scope/, /SLACK_APP_TOKEN opened/, /claude-opus.* answers/, /store in .* opens/])
    expect(stdout).toMatch(new RegExp(`^ok .*${line.source}`, "m"));
  expect(code).toBe(0);
});

test.for<[string, typeof able, RegExp]>([
  ["calls no tool", () => ({ text: "pong" }), /^note .*called no tool/m],
  [
    "refuses a tool's result",
    (call) =>
      call.turns.length === 1 ? able(call) : { fault: "http", status: 400, message: "No signature" },
    /^FAIL .*No signature/m,
  ],
  [
    "cuts the prompt",
    (call) => ({ ...able(call), usage: { inputTokens: 2050 } }),
    /^FAIL .*OLLAMA_CONTEXT_LENGTH/m,
  ],
])("it finds a server that %s", async ([, answer, finding]) => {
  const { stdout } = await doctor({ ...protocols.chat(await vendorUrl(answer)), OPENAI_API_KEY: "dummy" });
  expect(stdout).toMatch(finding);
});

test("it reports every failure in one run, each with its fix and without the secret", async () => {
  const slack = await startLocalSlack({ scopes: ["commands", "chat:write"] });
  onTestFinished(() => slack.close());
  const { code, stdout, stderr } = await doctor(
    {
      ...slack.env,
      ...protocols.messages(await vendorUrl()),
      SLACK_APP_TOKEN: "xapp-mistaken",
      ANTHROPIC_API_KEY: "sk-mistaken",
    },
    {
      repositories: { app: { path: "gone", channels: ["*"] } },
      actions: { ship: { command: "make", repository: "app", approvers: ["U1"], env: ["DEPLOY_KEY"] } },
    },
  );

  expect(stdout).toMatch(/^FAIL +Slack .*files:write.*reinstall the app/m);
  expect(stdout).toMatch(/^FAIL +Slack .*SLACK_APP_TOKEN.*connections:write/m);
  expect(stdout).toMatch(/^FAIL +Models .*ANTHROPIC_API_KEY/m);
  expect(stdout).toMatch(/^FAIL +Actions .*DEPLOY_KEY/m);
  expect(stdout).toMatch(/^FAIL +app .*tiller\.yml/m);
  expect(stdout + stderr).not.toContain("mistaken");
  expect(code).toBe(1);
});

test("it lists each mistake in tiller.yml, and says that it checked no further", async () => {
  const { code, stdout } = await doctor({}, { retentionDays: "a year", limits: { rounds: 2 } });

  expect(stdout.match(/^FAIL +Settings +tiller\.yml:\d+: /gm)).toHaveLength(2);
  expect(stdout).toContain("The other checks need valid settings.");
  expect(code).toBe(1);
});

test.skipIf(noNative)("it runs each repository's setup and checks, and tries the GitHub token", async () => {
  const { remote } = temporaryRepository({
    "README.md": "An app.\n",
    ".gitignore": "built\n",
    "go.mod": "",
    "go.sum": "",
    "web/package.json": "{}",
  });
  const github = await startGitHub({ remote });
  const base = { path: remote, channels: ["*"] };
  const repositories = {
    sound: {
      ...base,
      setup: "mkdir node_modules; touch built node_modules/a.js",
      checks: ["test -f built", "echo 1..2; echo ok 1; echo ok 2"],
      github: github.repository,
    },
    unbuilt: { ...base, setup: "exit 3" },
    prebuilt: { ...base, setup: "mkdir web/dist; touch web/dist/index.js", checks: ["true"] },
    bare: base,
    red: { ...base, checks: ["ls built"], github: "acme/another" },
  };
  const { stdout } = await doctor(
    { GITHUB_TOKEN: github.token, GITHUB_API_URL: github.apiUrl },
    { repositories },
  );

  expect(stdout).toMatch(
    /^ok +sound +test -f built passes, uncounted.*\n.* 2 tests\.\nok +sound +GITHUB_TOKEN reaches/m,
  );
  expect(stdout).toMatch(
    /^note +bare .*setup: "go mod download.*\nnote +bare .*checks: \["go test \.\/\.\.\."\]/m,
  );
  expect(stdout).toMatch(/^note +prebuilt .*such as web\/dist,.*repositories\.prebuilt\.checks/m);
  expect(stdout).toMatch(/^FAIL +unbuilt .*exit 3.*tiller\.yml/m);
  expect(stdout).toMatch(
    /^FAIL +red .*ls built exits with status \d.*repositories\.red\.checks.*No such file/m,
  );
  expect(stdout).toMatch(/^FAIL +red +GitHub refused a request about acme\/another/m);
});

describe.skipIf(lacksRedis())("on a Redis", () => {
  test("that may forget, it names the setting", async () => {
    const redis = await redisForTest(["--appendfsync", "everysec"]);
    expect((await doctor({ REDIS_URL: redis.url })).stdout).toMatch(/^FAIL +Store .*"appendfsync always"/m);
  });

  test("that hides its settings, Tiller starts and it says what it could not check", async () => {
    const redis = await redisForTest(["--rename-command", "CONFIG", ""]);
    const { env, folder } = await startTiller({ env: { REDIS_URL: redis.url } });
    const { code, stdout } = await run(["doctor"], env, folder);

    expect(stdout).toMatch(/^note +Store +Could not check "appendfsync always"/m);
    expect(code).toBe(0);
  });
});

test("it fails when Slack gives a socket's address and the socket does not open", async () => {
  const slack = await startLocalSlack();
  onTestFinished(() => slack.close());
  slack.sockets.upgrade = (_request, stream) => void stream.destroy();
  const { code, stdout } = await doctor(slack.env);

  expect(stdout).toMatch(/^FAIL +Slack .*WebSockets/m);
  expect(code).toBe(1);
});
