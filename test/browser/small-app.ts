import type { BlockAction, types } from "@slack/bolt";
import { onTestFinished } from "vitest";
import { startPlaygroundWeb } from "../../src/playground/web.js";
import { button, connect, open, plain, section } from "../playground/slack/connect.js";

export const example = {
  name: "handbook",
  title: "Write an on-call handbook",
  request:
    "Write a one-page on-call handbook for new engineers, covering handover, escalation and time off in lieu.",
  answer: "Shifts last one week and change on Tuesday.",
};
const second = {
  name: "parser",
  title: "Fix a date parser",
  request: "Make the date parser accept ISO week dates, with tests.",
  answer: null,
};

const DOCUMENT = `# On-call handbook

Shifts last **one week**. <img src=x onerror="document.title='ran'"> [Run](javascript:alert(1))

## Escalation

| Severity | Answer within |
|---|---|
| High | 15 minutes |

1. Acknowledge the page
2. Open an incident with \`/incident\`
`;

const option = (text: string) => ({ text: plain(text), value: text.toLowerCase() });
const line = (text: string) => ({
  type: "rich_text_section" as const,
  elements: [{ type: "text" as const, text }],
});
const input = (label: string, element: types.InputBlock["element"], optional = true) => ({
  type: "input" as const,
  block_id: label,
  label: plain(label),
  optional,
  element: { ...element, action_id: "value" },
});

const planOf = (user: string) => [
  { type: "header", text: plain(":clipboard: Plan for the first stage") },
  section(`<@${user}> please *approve* this plan, or say what to change.`),
  {
    type: "rich_text",
    elements: [
      {
        type: "rich_text_list",
        style: "ordered",
        elements: [line("Collect how handover works today"), line("Write the handbook")],
      },
      { type: "rich_text_list", style: "bullet", indent: 1, elements: [line("One page, in plain words")] },
      { ...line("Assumes that the rota stays as it is."), type: "rich_text_quote" },
      { ...line("wc -w handbook.md"), type: "rich_text_preformatted" },
    ],
  },
  {
    type: "table",
    rows: [
      ["Step", "Role"],
      ["Collect", "researcher"],
    ].map((row) => row.map((text) => ({ type: "raw_text", text }))),
  },
  { type: "section", fields: [section("*Stage*\nDefine").text, section("*Spent*\n$0.04 of $5.00").text] },
  { type: "divider" },
  {
    type: "actions",
    elements: [
      button("Approve", { style: "primary" }),
      button("Reject"),
      button("Use your assumptions"),
      button("Cancel", {
        style: "danger",
        confirm: { title: plain("Cancel the task?"), text: plain("Work stops."), confirm: plain("Stop") },
      }),
      { type: "overflow", action_id: "more", options: [option("Pause")] },
    ],
  },
  { type: "context", elements: [section(":hourglass_flowing_sand: Waiting for you · version 1").text] },
];

const rejection: types.ModalView = {
  type: "modal",
  callback_id: "reject",
  title: plain("Reject the plan"),
  submit: plain("Send"),
  blocks: [
    input("Reason", { type: "plain_text_input", multiline: true }, false),
    input("Steps", { type: "multi_static_select", options: [option("Collect"), option("Write")] }),
    input("Reviewer", { type: "users_select" }),
    input("Depth", {
      type: "radio_buttons",
      options: [option("Quick"), option("Thorough")],
      initial_option: option("Quick"),
    }),
    input("Also", { type: "checkboxes", options: [option("Keep the brief")] }),
  ],
};

/** The playground with a Bolt app that uses every part of the page. */
export async function startPlayground() {
  const { slack, client } = await open();
  const web = await startPlaygroundWeb({ slack, port: 0, examples: [example, second], playback: true });
  onTestFinished(web.close);
  const app = await connect(slack);
  const heard: unknown[] = [];

  app.command("/tiller", async ({ ack, command: { text, channel_id: channel, user_id } }) => {
    if (text === "help") return ack("Type `/tiller` and a request.");
    await ack();
    const { ts } = await client.chat.postMessage({ channel, text: `<@${user_id}> asked:\n&gt; ${text}` });
    await client.chat.postMessage({ channel, thread_ts: ts, text: "Plan", blocks: planOf(user_id) });
  });
  app.event("app_mention", async ({ event: { channel, ts } }) => {
    await client.reactions.add({ channel, timestamp: ts, name: "eyes" });
    await client.chat.postMessage({ channel, thread_ts: ts, text: "On it." });
  });
  app.event("app_home_opened", async ({ event }) => {
    const blocks = [
      { type: "header" as const, text: plain("Waiting for you") },
      { ...section(`Nothing for <@${event.user}>.`), accessory: button("Refresh") },
    ];
    await client.views.publish({ user_id: event.user, view: { type: "home", blocks } });
  });
  app.shortcut("start_task", async ({ ack, body }) => {
    heard.push(body.callback_id);
    await ack();
  });
  app.action<BlockAction>(/./, async ({ ack, body, action }) => {
    await ack();
    heard.push(`${body.user.name} ${action.action_id}`);
    if (action.action_id === "Reject")
      await client.views.open({ trigger_id: body.trigger_id, view: rejection });
    if (action.action_id !== "Approve") return;
    await client.filesUploadV2({
      channel_id: body.channel!.id,
      thread_ts: body.message!.thread_ts,
      filename: "handbook.md",
      content: DOCUMENT,
    });
  });
  app.view("reject", async ({ ack, view }) => {
    if (view.state.values.Reason?.value?.value === "No")
      return ack({ response_action: "errors", errors: { Reason: "Say what should change." } });
    heard.push(view.state.values);
    await ack({
      response_action: "update",
      view: {
        type: "modal",
        title: plain("Sent"),
        close: plain("Done"),
        blocks: [section("A new plan is coming.")],
      },
    });
  });
  return { slack, client, heard, url: web.url };
}
