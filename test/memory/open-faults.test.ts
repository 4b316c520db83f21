import { expect, test } from "vitest";
import { listFailures } from "../../src/memory/failures.js";
import { runningApp } from "../slack/app/running-app.js";

test("a failure that waits for Retry is listed, in its own channel only, until its card is settled", async () => {
  const t = await runningApp();
  const { channel } = t.slack.say({ text: "@Tiller write a travel policy" });
  await t.slack.click(await t.cardWith("Approve"), "Approve");
  const card = await t.cardWith("Retry");
  expect(await listFailures(t.store, channel, 9)).toMatchObject([{ diagnosis: "The script ends here." }]);
  expect(await listFailures(t.store, "C0OTHER", 9)).toEqual([]);
  await t.slack.click(card, "Cancel");
  await t.settled();
  expect(await listFailures(t.store, channel, 9)).toEqual([]);
});
