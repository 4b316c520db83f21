import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { textOf } from "../../../src/playground/slack/reading.js";
import { clientOf, open, section } from "./connect.js";

it("checks tokens and scopes", async () => {
  const { slack, client, channel } = await open({ scopes: ["commands", "channels:read"] });
  expect((await client.auth.test()).response_metadata?.scopes).toEqual(["commands", "channels:read"]);
  await expect(clientOf(slack, "xoxb-wrong").auth.test()).rejects.toThrow("invalid_auth");
  await expect(client.apps.connections.open({})).rejects.toThrow("not_allowed_token_type");
  await expect(client.chat.postMessage({ channel, text: "x" })).rejects.toMatchObject({
    data: { error: "missing_scope", needed: "chat:write" },
  });
  await expect(client.conversations.info({ channel: slack.channels.private })).rejects.toThrow(
    "missing_scope",
  );
});

it("lets the app post only where it is a member", async () => {
  const { slack, client } = await open();
  const post = (channel: string) => client.chat.postMessage({ channel, text: "x" });
  await expect(post(slack.channels.random)).rejects.toThrow("not_in_channel");
  slack.invite(slack.channels.random);
  await post(slack.channels.random);
  slack.archive(slack.channels.random);
  await expect(post(slack.channels.random)).rejects.toThrow("is_archived");
  slack.kick(slack.channels.private);
  await expect(post(slack.channels.private)).rejects.toThrow("channel_not_found");
  expect((await post(slack.people.teammate)).channel).toBe(slack.dm(slack.people.teammate));
});

it("says who is a guest, who is external, and where each is a member", async () => {
  const { slack, client } = await open();
  const { guest, external } = slack.people;
  expect((await client.users.info({ user: guest })).user?.is_restricted).toBe(true);
  expect((await client.users.info({ user: external })).user?.team_id).not.toBe(
    (await client.auth.test()).team_id,
  );
  const { channels } = await client.users.conversations({
    user: guest,
    types: "public_channel,private_channel",
  });
  expect(channels?.map(({ name }) => name)).toEqual(["general"]);
  expect((await client.usergroups.users.list({ usergroup: slack.addGroup([guest]) })).users).toEqual([guest]);
});

it("pages a thread, with the parent at the head of each page", async () => {
  const { slack, client, channel } = await open();
  const thread = slack.say({ text: "root" });
  for (const text of ["1", "2", "3"]) slack.say({ thread, text });
  const first = await client.conversations.replies({ channel, ts: thread.ts, limit: 2 });
  const second = await client.conversations.replies({
    channel,
    ts: thread.ts,
    cursor: first.response_metadata?.next_cursor,
  });
  expect([first, second].map((page) => page.messages?.map(({ text }) => text))).toEqual([
    ["root", "1", "2"],
    ["root", "3"],
  ]);
  expect(second.has_more).toBe(false);
});

it("keeps metadata but not blocks through an update, and shows its payload on request", async () => {
  const { client, channel } = await open();
  const metadata = { event_type: "card", event_payload: { key: "plan" } };
  const { ts = "" } = await client.chat.postMessage({ channel, text: "x", blocks: [section("x")], metadata });
  await client.chat.update({ channel, ts, text: "y" });
  const read = async (include_all_metadata: boolean) =>
    (await client.conversations.history({ channel, include_all_metadata })).messages?.[0];
  expect(await read(true)).toMatchObject({ text: "y", metadata });
  expect(await read(true)).not.toHaveProperty("blocks");
  expect((await read(false))?.metadata).toEqual({ event_type: "card" });
});

it("leaves a tombstone for a deleted parent until its last reply goes", async () => {
  const { slack, client, channel } = await open();
  const thread = slack.say({ text: "root" });
  const reply = slack.say({ thread, text: "reply" });
  slack.remove(thread);
  expect((await client.conversations.replies({ channel, ts: thread.ts })).messages?.[0]).toMatchObject({
    subtype: "tombstone",
  });
  slack.remove(reply);
  await expect(client.conversations.replies({ channel, ts: thread.ts })).rejects.toThrow("thread_not_found");
});

it("takes an upload in three steps, and gives it back only for the token", async () => {
  const { slack, client, channel } = await open();
  const root = slack.say({ text: "root" });
  await client.filesUploadV2({
    channel_id: channel,
    thread_ts: root.ts,
    filename: "résumé.md",
    content: "# Été\r\n",
  });
  expect(slack.thread(root).map(textOf)).toEqual(["root", "[file: résumé.md]"]);
  const { file } = await client.files.info({ file: slack.uploads()[0]!.id });
  expect(file?.shares?.public?.[channel]).toMatchObject([{ thread_ts: root.ts }]);
  const download = async (token: string) =>
    (await fetch(file!.url_private_download!, { headers: { authorization: `Bearer ${token}` } })).text();
  expect(await download(slack.env.SLACK_BOT_TOKEN)).toBe("# Été\r\n");
  expect(await download("wrong")).toContain("Sign in");
  await expect(client.files.completeUploadExternal({ files: [{ id: file!.id! }] })).rejects.toThrow(
    "file_not_found",
  );
  await client.files.delete({ file: file!.id! });
  expect(slack.uploads()).toEqual([]);
});

it("limits posts for each channel on request", async () => {
  const { slack, client, channel } = await open({ rateLimits: true, timeScale: 100 });
  for (let count = 0; count < 5; count++) await client.chat.postMessage({ channel, text: "x" });
  await expect(client.chat.postMessage({ channel, text: "x" })).rejects.toHaveProperty("retryAfter");
  expect((await client.chat.postMessage({ channel: slack.channels.private, text: "x" })).ok).toBe(true);
});

it.each([
  ["429", 0],
  ["500", 0],
  ["lostReply", 1],
] as const)("stores what it should under the fault %s", async (fault, stored) => {
  const { slack, client, channel } = await open({ faults: { call: () => fault } });
  await expect(client.chat.postMessage({ channel, text: "x" })).rejects.toBeInstanceOf(Error);
  expect(slack.messages()).toHaveLength(stored);
  expect(slack.calls).toMatchObject([{ method: "chat.postMessage", fault }]);
});

it("finds its messages and files again without having been closed, despite a torn write", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "local-slack-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const before = (await open({ dataDir })).slack;
  before.remove(before.say({ text: "gone" }));
  const kept = before.say({ text: "kept", files: [{ name: "a.txt", content: "bytes" }] });
  appendFileSync(join(dataDir, "messages.jsonl"), '["torn');
  const { slack } = await open({ dataDir });
  expect(slack.messages()).toEqual([kept]);
  expect(slack.contentOf(kept.files![0]!).toString()).toBe("bytes");
});
