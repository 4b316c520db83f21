import { expect, test } from "vitest";
import type { Hold } from "../../../src/core/hold.js";
import { textOf } from "../../../src/playground/slack/reading.js";
import { PEOPLE } from "../../../src/playground/slack/team.js";
import { taskKey } from "../../../src/runtime/task-keys.js";
import { en } from "../../../src/text/en/index.js";
import { kindOf } from "../../support/cards.js";
import { runningApp } from "./running-app.js";

test("a deploy that waits for Teammate names Teammate on Home, in a refusal and in the reminder", async () => {
  const t = await runningApp({ settings: { actionApprovers: { deploy: [PEOPLE.teammate] } } });
  t.slack.say({ text: "@Tiller write a travel policy" });
  const card = await t.cardWith("Approve");
  await t.settled();
  const { task, version } = (await t.live.get((await t.task()).id))!;
  const action = { name: "deploy", command: "make deploy", repository: "app", tree: null };
  const hold: Hold = {
    ...task.holds[0]!,
    subject: { kind: "action", action, earlier: null },
    choices: ["approve", "skip"],
    sinceMs: Date.now() - 5 * 3_600_000,
  };
  await t.store.commit({
    records: [{ op: "put", key: taskKey(task.id), version, value: { ...task, holds: [hold] } }],
  });

  await t.live.apply(task.id, { type: "woke" });
  await t.slack.click(card, "Approve", { user: PEOPLE.guest });
  for (const user of [PEOPLE.requester, PEOPLE.teammate]) await t.slack.openHome({ user });
  await t.settled();

  expect(textOf(t.posted().find((message) => kindOf(message) === "reminder")!)).toContain(PEOPLE.teammate);
  expect(t.toldTo(PEOPLE.guest)).toContain(PEOPLE.teammate);
  expect(textOf(t.slack.home(PEOPLE.requester)!)).toContain(PEOPLE.teammate);
  expect(textOf(t.slack.home(PEOPLE.requester)!)).toContain(en.home.noneWaiting);
  expect(textOf(t.slack.home(PEOPLE.teammate)!)).not.toContain(en.home.noneWaiting);
});
