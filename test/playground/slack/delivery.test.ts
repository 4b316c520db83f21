import type { AddressInfo } from "node:net";
import { App, LogLevel, type types } from "@slack/bolt";
import { expect, it, onTestFinished } from "vitest";
import { buttonsOf, textOf } from "../../../src/playground/slack/reading.js";
import type { LocalSlack } from "../../../src/playground/slack/server.js";
import { button, connect, open, plain, section } from "./connect.js";

const eventsOf = (slack: LocalSlack) =>
  slack.deliveries.map(({ payload }) => payload.event as Record<string, unknown>);

const form: types.ModalView = {
  type: "modal",
  callback_id: "form",
  title: plain("Reject"),
  submit: plain("Send"),
  blocks: [
    {
      type: "input",
      block_id: "why",
      label: plain("Reason"),
      element: { type: "plain_text_input", action_id: "text" },
    },
  ],
};

it("sends the events that Slack would for a mention, an edit, a deletion and the app's own post", async () => {
  const { slack, client, channel } = await open();
  await connect(slack);
  const message = slack.say({ text: "@Tiller is a < b? See https://a.test." });
  slack.edit(message, "@Tiller never mind");
  slack.remove(message);
  slack.say({ channel: slack.dm(), text: "@Tiller hello" });
  slack.say({ channel: slack.channels.random, text: "@Tiller is not here" });
  await client.chat.postMessage({ channel, text: "echo" });
  await slack.delivered();

  expect(message.text).toBe(`<@${slack.botUserId}> is a &lt; b? See <https://a.test>.`);
  expect(eventsOf(slack).map((event) => event.subtype ?? event.type)).toEqual([
    "message",
    "app_mention",
    "message_changed",
    "app_mention",
    "message_deleted",
    "message",
    "message",
  ]);
  expect(slack.deliveries.filter(({ acknowledged }) => !acknowledged)).toEqual([]);
});

it("retries an unacknowledged event three times under one id", async () => {
  const { slack } = await open({ timeScale: 0.0001 });
  slack.say({ text: "anyone?" });
  await expect.poll(() => slack.deliveries.map(({ attempt }) => attempt)).toEqual([0, 1, 2, 3]);
  expect(new Set(slack.deliveries.map(({ payload }) => payload.event_id)).size).toBe(1);
});

it("repeats and loses events on request", async () => {
  const { slack } = await open({ faults: { event: ({ text }) => text as "repeat" | "lose" } });
  await connect(slack);
  slack.say({ text: "lose" });
  slack.say({ text: "repeat" });
  await slack.delivered();
  expect(eventsOf(slack).map(({ text }) => text)).toEqual(["repeat", "repeat"]);
});

it("carries a click on a stale card to a modal, and the modal's errors back", async () => {
  const { slack, client, channel } = await open();
  const app = await connect(slack);
  app.action({ type: "block_actions", action_id: "Reject" }, async ({ ack, body }) => {
    const trigger_id = "trigger_id" in body ? body.trigger_id : "";
    await client.views.open({ trigger_id, view: form });
    await client.views.open({ trigger_id, view: form }).catch(() => undefined);
    await ack();
  });
  app.view("form", ({ ack, view }) =>
    view.state.values.why?.text?.value === "no"
      ? ack({ response_action: "errors", errors: { why: "Say more." } })
      : ack(),
  );
  await client.chat.postMessage({
    channel,
    text: "Plan",
    blocks: [{ type: "actions", elements: [button("Reject")] }],
  });
  const stale = slack.messages()[0]!;
  await client.chat.update({ channel, ts: stale.ts, text: "Settled", blocks: [section("Settled")] });
  expect([stale, ...slack.messages()].map(buttonsOf)).toEqual([["Reject"], []]);

  await slack.click(stale, "Reject");
  expect(slack.calls.at(-1)?.error).toBe("exchanged_trigger_id");
  expect(await slack.submit()).toEqual({ errors: { why: "Please complete this required field." } });
  expect((await slack.submit({ Reason: "no" })).errors).toEqual({ why: "Say more." });
  expect((await slack.submit({ Reason: "Too broad" })).errors).toEqual({});
  expect(slack.modal()).toBeUndefined();
});

it("gives up on an acknowledgement, and on its trigger, at the deadline", async () => {
  const { slack, client } = await open({ deadlineMs: 20 });
  (await connect(slack)).command("/tiller", async () => {});
  const { acknowledged, payload } = await slack.command({ text: "slow" });
  expect(acknowledged).toBe(false);
  await new Promise((resolve) => setTimeout(resolve, 5));
  await expect(client.views.open({ trigger_id: String(payload.trigger_id), view: form })).rejects.toThrow(
    "expired_trigger_id",
  );
});

it("takes five private responses to a command, even where the app is no member", async () => {
  const { slack } = await open();
  (await connect(slack)).command("/tiller", ({ ack }) => ack("at once"));
  const { payload } = await slack.command({ text: "", channel: slack.channels.random });
  for (const text of "123456")
    await fetch(String(payload.response_url), { method: "POST", body: JSON.stringify({ text }) });
  expect(slack.ephemerals().map(textOf)).toEqual(["at once", "1", "2", "3", "4", "5"]);
  expect(slack.calls.at(-1)?.error).toBe("used_url");
});

it("hands each payload to one of the sockets", async () => {
  const draws = [0, 0.9, 0];
  const { slack } = await open({ random: () => draws.shift() ?? 0 });
  for (const name of ["first", "second"]) (await connect(slack)).command("/tiller", ({ ack }) => ack(name));
  for (let count = 0; count < 3; count++) await slack.command({ text: "" });
  expect(slack.ephemerals().map(textOf)).toEqual(["first", "second", "first"]);
});

it.each(["drop", "silence", "refresh"] as const)("is found again after a socket's %s", async (trouble) => {
  const { slack } = await open();
  (await connect(slack)).command("/tiller", ({ ack }) => ack());
  slack.sockets[trouble]();
  await expect.poll(async () => (await slack.command({ text: "" })).acknowledged).toBe(true);
  expect(slack.calls.filter(({ method }) => method === "apps.connections.open").length).toBeGreaterThan(1);
});

it("signs its requests in HTTP mode", async () => {
  const { slack } = await open();
  const app = new App({
    token: slack.env.SLACK_BOT_TOKEN,
    signingSecret: slack.signingSecret,
    clientOptions: { slackApiUrl: slack.env.SLACK_API_URL },
    logLevel: LogLevel.ERROR,
  });
  app.command("/tiller", ({ ack, command }) => ack(`heard ${command.text}`));
  app.shortcut("start_task", ({ ack }) => ack());
  const server = (await app.start({ port: 0, host: "127.0.0.1" })) as { address(): unknown };
  onTestFinished(async () => {
    await app.stop();
  });
  slack.deliverTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);

  await slack.command({ text: "é" });
  await slack.shortcut(slack.say({ text: "hello" }));
  await slack.delivered();
  expect(slack.ephemerals().map(textOf)).toEqual(["heard é"]);
  expect(slack.deliveries.map(({ acknowledged }) => acknowledged)).toEqual([true, true, true]);
});
