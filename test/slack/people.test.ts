import { expect, test } from "vitest";
import { Channels } from "../../src/slack/channels.js";
import { People } from "../../src/slack/people.js";
import { type Route, scriptedSlack } from "./scripted-slack.js";

const member: Route = ({ user }) => ({
  user: { id: user, team_id: "THOME", is_restricted: user === "UGUEST" },
});

test.for<[string, object, string]>([
  ["a member", {}, "member"],
  ["a guest", { is_restricted: true }, "guest"],
  ["a single-channel guest", { is_ultra_restricted: true }, "guest"],
  ["someone from another team", { team_id: "TOTHER" }, "external"],
  ["someone with no team", { team_id: undefined }, "external"],
  ["a colleague on Grid", { team_id: "TOTHER", enterprise_user: { enterprise_id: "EHOME" } }, "member"],
  ["another Grid's member", { team_id: "TOTHER", enterprise_user: { enterprise_id: "EOTHER" } }, "external"],
  ["a deactivated account", { deleted: true }, "external"],
  ["a bot", { is_bot: true }, "bot"],
  ["Slackbot", { id: "USLACKBOT" }, "bot"],
])("knows %s", async ([, fields, standing]) => {
  const slack = await scriptedSlack({
    "users.info": () => ({ user: { id: "U1", team_id: "THOME", ...fields } }),
  });
  expect(await new People(await slack.connect()).identify("U1", "C1")).toMatchObject({ value: { standing } });
});

test("approvers are named by user or group, for a channel's id or name, and are never guests", async () => {
  const slack = await scriptedSlack({
    "users.info": member,
    "conversations.info": ({ channel }) => ({
      channel: { id: channel, name: channel === "C1" ? "ops" : "fun" },
    }),
    "usergroups.users.list": ({ usergroup }) =>
      usergroup === "SLEADS" ? { users: ["ULEAD", "UGUEST"] } : { ok: false, error: "no_such_subteam" },
  });
  const people = new People(await slack.connect(), {
    channels: { "#ops": ["SGONE", "SLEADS"], C2: ["UOWNER"] },
    actions: { deploy: ["SLEADS"], migrate: ["UOWNER"] },
  });
  const rights = async (user: string, channel: string) => {
    const person = await people.identify(user, channel);
    return person.ok && [person.value.approver, ...person.value.actions];
  };
  expect(await rights("ULEAD", "C1")).toEqual([true, "deploy"]);
  expect(await rights("ULEAD", "C2")).toEqual([false, "deploy"]);
  expect(await rights("UOWNER", "C2")).toEqual([true, "migrate"]);
  expect(await rights("UGUEST", "C1")).toEqual([false]);
});

test("a group that cannot be read is a failure, not a no", async () => {
  const slack = await scriptedSlack({
    "users.info": member,
    "usergroups.users.list": () => ({ ok: false, error: "missing_scope" }),
  });
  const people = new People(await slack.connect(), { channels: { C1: ["SLEADS"] }, actions: {} });
  expect(await people.identify("U1", "C1")).toEqual({ ok: false, kind: "refused", error: "missing_scope" });
});

test("answers are shared and remembered, and failures are not", async () => {
  const slack = await scriptedSlack({
    "users.info": (args, response) =>
      slack.count("users.info") === 1 ? void response.writeHead(500).end() : member(args, response),
  });
  const people = new People(await slack.connect());
  expect(await people.profile("U1")).toMatchObject({ kind: "unknown" });
  await Promise.all([people.profile("U1"), people.profile("U1")]);
  expect(await people.profile("U1")).toMatchObject({ ok: true });
  expect(slack.count("users.info")).toBe(2);
});

test("an invitation to a channel is noticed at once", async () => {
  const channel = { id: "C1", name: "deal", is_private: true, is_ext_shared: true, is_member: false };
  const channels = new Channels(
    await (await scriptedSlack({ "conversations.info": () => ({ channel }) })).connect(),
  );
  expect(await channels.info("C1")).toEqual({
    ok: true,
    value: { id: "C1", name: "deal", kind: "private", botIsMember: false, archived: false, external: true },
  });
  channel.is_member = true;
  expect(await channels.info("C1")).toMatchObject({ value: { botIsMember: true } });
});

test("a person's channels come from every page", async () => {
  const slack = await scriptedSlack({
    "users.conversations": ({ cursor }) =>
      cursor
        ? { channels: [{ id: "C2" }] }
        : { channels: [{ id: "C1" }], response_metadata: { next_cursor: "2" } },
  });
  expect(await new Channels(await slack.connect()).joinedBy("U1")).toEqual({
    ok: true,
    value: new Set(["C1", "C2"]),
  });
});
