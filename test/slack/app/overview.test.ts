import { expect, test } from "vitest";
import { textOf } from "../../../src/playground/slack/reading.js";
import { runningApp } from "./running-app.js";

test("Home and list show a person's tasks, but none from a channel that they are not in", async () => {
  const t = await runningApp({ settings: { approvers: { C0LEADS: ["U0TEAMMATE", "U0GUEST"] } } });
  const { teammate, guest, requester } = t.slack.people;
  const homeOf = async (user: string) => {
    await t.slack.openHome({ user });
    await t.settled();
    return textOf(t.slack.home(user)!);
  };
  await t.slack.command({ text: "Dropped idea" });
  await t.slack.click(await t.cardWith("Approve"), "Cancel");
  await t.slack.command({ text: "Salary bands", channel: t.slack.channels.private });
  await t.settled();
  expect(await homeOf(requester)).toMatch(
    /Waiting for you[^]*Salary bands[^]*Spent[^]*Running[^]*finished[^]*Dropped idea/,
  );
  expect(await homeOf(teammate)).toMatch(/Waiting for you[^]*Salary bands[^]*Running/);
  expect(await homeOf(guest)).toBe("Only full members of this workspace can use Tiller.");

  t.slack.kick(t.slack.channels.private, teammate);
  t.slack.kick(t.slack.channels.private, requester);
  await t.slack.command({ text: "list" });
  expect(`${await homeOf(teammate)} ${await homeOf(requester)} ${t.toldTo()}`).not.toContain("Salary");
  expect(t.toldTo()).toContain("Dropped idea");
});

test("members get this channel's figures, failures and lessons, and can delete a lesson", async () => {
  const failure = {
    taskId: "abc",
    title: "Policy",
    thread: "1.2",
    step: "Draft",
    diagnosis: "Too long",
    atMs: 0,
  };
  const t = await runningApp({ reports: { failures: async () => [failure] } });
  t.world.lessons = [{ id: "one", text: "Ask <!channel> first", atMs: 0 }];
  for (const text of ["stats", "failures", "Lessons"]) {
    await t.slack.command({ text });
    await t.slack.command({ text, user: t.slack.people.guest });
    await t.settled();
  }
  expect(t.toldTo()).toMatch(/Channel: C0GENERAL[^]*Too long[^]*Ask <!channel> first/);
  expect(t.toldTo(t.slack.people.guest)).not.toMatch(/C0GENERAL|Too long|Ask/);

  const list = t.slack.ephemerals().at(-1)!;
  await t.slack.click(list, "Delete", { user: t.slack.people.guest });
  await t.settled();
  expect(t.world.lessons).toHaveLength(1);
  await t.slack.click(list, "Delete");
  await t.settled();
  expect(t.world.lessons).toEqual([]);
  expect(t.slack.ephemerals().map(textOf).join()).not.toContain("first");
});
