import { createHmac } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { faultless } from "../journeys/scripted-model.js";
import { lacksRedis } from "../support/redis.js";
import { example, runTiller, startTiller, until } from "../support/tiller.js";
import { acceptLeavePolicy, portOf, redisForTest, type Tiller } from "../support/commands.js";

const onLoopback = { PORT: "0", TILLER_HOST: "127.0.0.1" };

async function get({ process }: Tiller, path: string) {
  const response = await fetch(`http://127.0.0.1:${await portOf(process)}${path}`);
  return `${response.status} ${(await response.text()).trim()}`;
}

test("a whole task is counted in /metrics, and leaves neither its words nor a secret in the log", async () => {
  const tiller = await startTiller({ env: { ...onLoopback, ANTHROPIC_API_KEY: "sk-dummy-key" } });
  expect(await get(tiller, "/healthz")).toBe("200 ok");
  expect(await get(tiller, "/readyz")).toBe("200 ready");
  expect(await get(tiller, "/slack/events")).toBe("404 ");
  // Failures are what gets logged, so the task meets some.
  const failed = new Set<string>();
  tiller.slack.setFaults({
    call: ({ method }) =>
      method.startsWith("chat.") && !failed.has(method) && failed.add(method) ? "500" : undefined,
  });

  await acceptLeavePolicy(tiller);

  await expect.poll(() => get(tiller, "/metrics")).toMatch(/^tiller_tasks_ended\{outcome="accepted"\} 1$/m);
  expect(await get(tiller, "/metrics")).toMatch(/^tiller_ready 1$/m);
  const { stdout, stderr } = tiller.process.seen;
  expect(example("leave-policy").request).toMatch(/leave/i);
  expect(stdout + stderr).not.toMatch(/leave|manager|xoxb-|xapp-|sk-dummy/i);
});

test("/readyz follows the connection to Slack, and /healthz does not", async () => {
  const tiller = await startTiller({ env: onLoopback });

  tiller.slack.setFaults({ call: () => "500" });
  tiller.slack.sockets.drop();
  await expect.poll(() => get(tiller, "/readyz")).toBe("503 not connected to Slack");
  expect(await get(tiller, "/healthz")).toBe("200 ok");

  tiller.slack.setFaults({});
  await expect.poll(() => get(tiller, "/readyz")).toBe("200 ready");
});

test("a scope that the app lacks is named at start-up", async () => {
  const tiller = await startTiller({ slack: { scopes: ["commands", "chat:write"] } });
  expect(tiller.process.seen.stderr).toMatch(/lacks the scopes .*files:write/);
});

test("in HTTP mode a task runs on signed requests, and no other request is taken", async () => {
  const tiller = await startTiller({ env: onLoopback });
  const { slack } = tiller;
  Object.assign(tiller.env, { SLACK_APP_TOKEN: "", SLACK_SIGNING_SECRET: slack.signingSecret });
  await tiller.crash();
  const url = `http://127.0.0.1:${await portOf(tiller.process)}/slack/events`;
  slack.deliverTo(url);
  const body = JSON.stringify({ type: "url_verification", challenge: "pebble" });
  const post = (secret: string, ageSeconds = 0, sent = body) => {
    const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
    const signature = createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex");
    const headers = {
      "content-type": "application/json",
      "x-slack-request-timestamp": timestamp,
      "x-slack-signature": `v0=${signature}`,
    };
    return fetch(url, { method: "POST", headers, body: sent });
  };

  expect(await (await post(slack.signingSecret)).json()).toEqual({ challenge: "pebble" });
  const refused = await Promise.all([
    post("another secret"),
    post(slack.signingSecret, 600),
    post(slack.signingSecret, 0, body.replace("pebble", "stone")),
    fetch(url, { method: "POST", body }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 401]);

  await acceptLeavePolicy(tiller);
  expect(slack.sockets.count).toBe(0);
  expect(tiller.process.seen.stderr.match(/check SLACK_SIGNING_SECRET/g)).toHaveLength(1);
});

/** A Tiller that is in the middle of a model call which will never be answered. Later calls are. */
async function busyTiller(env: Record<string, string>) {
  let calls = 0;
  const vendor = await startVendorServer({
    answer: (call) => (++calls === 1 ? { fault: "hang" } : faultless({ ...call, ...call.label!, nth: 1 })),
  });
  onTestFinished(() => vendor.close());
  // Only a hand-over can end the call: it would not time out while the test waits.
  const tiller = await startTiller({ vendor: vendor.url, env, config: { models: { idleSeconds: 300 } } });
  const thread = await tiller.command("Write the desk rules.");
  await until(() => expect(calls).toBe(1));
  return { tiller, thread };
}

test("SIGTERM ends a busy process cleanly, and the next one carries on", async () => {
  const { tiller, thread } = await busyTiller({});

  expect(await tiller.process.kill("SIGTERM")).toBe(0);
  expect(tiller.process.seen.stderr).toContain("Tiller has stopped");
  await tiller.crash();
  await thread.click("choose:approve");
  await thread.card("choose:accept");
});

describe.skipIf(lacksRedis())("on Redis", () => {
  test("SIGTERM hands a call over to another replica", async () => {
    const { tiller, thread } = await busyTiller({ REDIS_URL: (await redisForTest()).url });
    await runTiller(["start"], tiller.env, tiller.folder).printed(/connected to Slack/);

    expect(await tiller.process.kill("SIGTERM")).toBe(0);
    expect(tiller.process.seen.stderr).toContain("Tiller has stopped");
    await thread.click("choose:approve");
    await thread.card("choose:accept");
  });

  test("/readyz follows the store, and /healthz and /metrics still answer", async () => {
    const redis = await redisForTest();
    const tiller = await startTiller({ env: { ...onLoopback, REDIS_URL: redis.url } });

    await redis.kill();
    await expect.poll(() => get(tiller, "/readyz")).toBe("503 the store cannot be written");
    expect(await get(tiller, "/healthz")).toBe("200 ok");
    expect(await get(tiller, "/metrics")).toMatch(/^tiller_ready 0$/m);

    await redis.restart();
    await expect.poll(() => get(tiller, "/readyz")).toBe("200 ready");
  });
});
