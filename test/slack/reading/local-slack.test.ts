import { expect, onTestFinished, test } from "vitest";
import { saying } from "../../support/text.js";
import { say } from "../../../src/text/sentence.js";
import type { LocalSlackOptions } from "../../../src/playground/slack/options.js";
import { startLocalSlack } from "../../../src/playground/slack/server.js";
import { connectSlack } from "../../../src/slack/api.js";
import { Channels } from "../../../src/slack/channels.js";
import { People } from "../../../src/slack/people.js";
import { readThread } from "../../../src/slack/reading/thread.js";
import { Blobs } from "../../../src/store/blobs.js";
import { temporaryStore } from "../../support/store.js";
import { logger } from "../scripted-slack.js";

async function start(options?: LocalSlackOptions) {
  const slack = await startLocalSlack(options);
  onTestFinished(() => slack.close());
  const store = await temporaryStore();
  const { SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl } = slack.env;
  const api = await connectSlack({ botToken, apiUrl, store, logger });
  const read = async ({ channel, ts }: { channel: string; ts: string }) => {
    const blobs = new Blobs(store, "task");
    const reading = await readThread(api, { channel, thread: ts }, blobs, new AbortController().signal);
    if (!reading.ok) throw new Error(say(reading.fault.cause));
    const { thread, attachments, unreadable } = reading.material;
    const [text, ...files] = await Promise.all(
      [thread, ...attachments.map((each) => each.text!)].map(async (ref) =>
        String(await blobs.readBytes(ref)),
      ),
    );
    return { text, files, unreadable };
  };
  return { slack, api, read };
}

const csv = "Ville;Congé\r\nNîmes;3,5\r\n";
const files = [{ name: "congés.csv", content: Buffer.from(`\uFEFF${csv}`) }];

test("a thread is read as it stands now, with its files, and nothing from another thread", async () => {
  const { slack, api, read } = await start();
  const root = slack.say({ text: "@Tiller is a < b && c in #general?", files });
  slack.say({ text: "Another thread" });
  slack.edit(slack.say({ thread: root, user: slack.people.guest, text: "First thought" }), "Second thought");
  slack.remove(slack.say({ thread: root, text: "Withdrawn" }));
  await api.call("chat.postMessage", { channel: root.channel, thread_ts: root.ts, text: "A card" });

  const { text, ...rest } = await read(root);
  expect(text?.match(/^> .+/gm)).toEqual([
    "> @Tiller is a < b && c in #general?",
    "> [File: congés.csv]",
    "> Second thought",
  ]);
  expect(text).toMatch(/"Guest" \(U0GUEST, guest\).*edited/);
  expect(rest).toEqual({ files: [csv], unreadable: [] });
});

test("without files:read, the login page never becomes material", async () => {
  const { slack, read } = await start({ scopes: ["channels:history", "users:read"] });
  expect(await read(slack.say({ files }))).toMatchObject({
    files: [],
    unreadable: [{ name: "congés.csv", reason: saying(/files:read/) }],
  });
});

test("the manifest's scopes are enough to know people and their channels", async () => {
  const { slack, api } = await start();
  const { teammate, guest } = slack.people;
  const people = new People(api, { channels: { "#general": [slack.addGroup([teammate])] }, actions: {} });
  const known = await Promise.all(
    Object.values(slack.people).map((id) => people.identify(id, slack.channels.general)),
  );
  expect(known.map((person) => person.ok && [person.value.standing, person.value.approver])).toEqual([
    ["member", false],
    ["member", true],
    ["member", false],
    ["guest", false],
    ["external", false],
    ["bot", false],
  ]);
  expect(await new Channels(api).joinedBy(guest)).toEqual({
    ok: true,
    value: new Set([slack.dm(guest), slack.channels.general]),
  });
});
