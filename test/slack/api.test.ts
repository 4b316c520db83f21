import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { connectSlack } from "../../src/slack/api.js";
import { temporaryStore } from "../support/store.js";
import { botToken, limited, logger, type Route, scriptedSlack } from "./scripted-slack.js";

const post = { channel: "C1", text: "Hello" };

describe("connecting", () => {
  test("learns who the bot is", async () => {
    const api = await (await scriptedSlack({})).connect();
    expect(api.identity).toEqual({
      team: "THOME",
      enterprise: "EHOME",
      botUser: "UTILLER",
      botId: "BTILLER",
      workspaceUrl: "https://acme.slack.com/",
      scopes: ["chat:write", "files:read"],
    });
  });

  test("outlasts a passing fault at Slack", async () => {
    const identity = { url: "https://acme.slack.com/", team_id: "T1", user_id: "U1", bot_id: "B1" };
    const slack = await scriptedSlack({
      "auth.test": (_, response) =>
        slack.count("auth.test") < 3 ? void response.writeHead(500).end() : identity,
    });
    expect((await slack.connect()).identity.botUser).toBe("U1");
  });

  test.for<[string, Route, RegExp]>([
    ["a wrong token", () => ({ ok: false, error: "invalid_auth" }), /SLACK_BOT_TOKEN \(invalid_auth\)/],
    ["a person's token", () => ({ url: "", team_id: "T1", user_id: "U1" }), /SLACK_BOT_TOKEN is not a bot/],
    ["a dropped connection", (_, response) => void response.destroy(), /network.*SLACK_API_URL/],
    ["a web page", (_, response) => void response.end("<html>"), /SLACK_API_URL/],
  ])("names the setting to fix for %s", async ([, route, message]) => {
    const connecting = (await scriptedSlack({ "auth.test": route })).connect();
    await expect(connecting).rejects.toThrow(SetupError);
    await expect(connecting).rejects.toThrow(message);
  });

  test("refuses malformed settings without repeating the token", async () => {
    const { origin } = await scriptedSlack({});
    const settings = { botToken, apiUrl: `${origin}/api/`, store: await temporaryStore(), logger };
    await expect(connectSlack({ ...settings, apiUrl: "nowhere" })).rejects.toThrow(/SLACK_API_URL/);
    await expect(connectSlack({ ...settings, botToken: "xoxb-a\nb" })).rejects.toThrow(
      /^SLACK_BOT_TOKEN(?!.*xoxb-a)/s,
    );
  });
});

test.for<[string, Route, object]>([
  ["success", () => ({ ts: "1.0" }), { ok: true, value: { ts: "1.0" } }],
  ["a refusal", () => ({ ok: false, error: "is_archived" }), { kind: "refused", error: "is_archived" }],
  ["a 429", (_, response) => limited(response, 7), { kind: "limited", retryAfterMs: 7000 }],
  ["a bare 429", (_, response) => void response.writeHead(429).end(), { kind: "limited" }],
  ["a 503", (_, response) => void response.writeHead(503).end(), { kind: "unknown" }],
  ["a lost reply", (_, response) => void response.destroy(), { kind: "unknown" }],
  ["a fault in Slack", () => ({ ok: false, error: "internal_error" }), { kind: "unknown" }],
])("%s is a value, from one request", async ([, route, expected]) => {
  const slack = await scriptedSlack({ "chat.postMessage": route });
  expect(await (await slack.connect()).call("chat.postMessage", post)).toMatchObject(expected);
  expect(slack.count("chat.postMessage")).toBe(1);
});

test("a 429 closes one method in one channel, for every replica, and nothing else", async () => {
  const slack = await scriptedSlack({
    "chat.postMessage": ({ channel }, response) => (channel === "C1" ? limited(response, 600) : {}),
    "chat.update": () => ({}),
  });
  await (await slack.connect()).call("chat.postMessage", post);
  const replica = await slack.connect();
  expect(await replica.call("chat.postMessage", post)).toMatchObject({ kind: "limited" });
  expect(slack.count("chat.postMessage")).toBe(1);
  expect(await replica.call("chat.postMessage", { ...post, channel: "C2" })).toMatchObject({ ok: true });
  expect(await replica.call("chat.update", { ...post, ts: "1.0" })).toMatchObject({ ok: true });
});

test("opening a modal is never held back, even after a 429", async () => {
  const slack = await scriptedSlack({ "views.open": (_, response) => limited(response, 600) });
  const api = await slack.connect();
  const view = { type: "modal" as const, title: { type: "plain_text" as const, text: "Title" }, blocks: [] };
  await api.call("views.open", { trigger_id: "1", view });
  await api.call("views.open", { trigger_id: "2", view });
  expect(slack.count("views.open")).toBe(2);
});

test("the token is offered only to Slack's file hosts and the configured address", async () => {
  const slack = await scriptedSlack({});
  const api = await slack.connect();
  const trusted = [`${slack.origin}/f`, "https://files.slack.com/f"];
  const others = ["http://files.slack.com/f", "https://files.slack.com.example/f", "https://a.slack.com/f"];
  expect([...trusted, ...others].filter((url) => api.authorizationFor(new URL(url)))).toEqual(trusted);
});
