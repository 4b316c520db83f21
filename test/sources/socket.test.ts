import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import { socketConnection } from "../../src/sources/slack/connection.js";
import { latch } from "../runtime/scheduler-contract.js";

test("a payload whose socket closes before its acknowledgement is handled to the end", async () => {
  const slack = await startLocalSlack();
  onTestFinished(() => slack.close());
  const [arrived, reconnected] = [latch(), latch()];
  let connections = 0;
  let outcome = "";
  const connection = socketConnection(slack.env.SLACK_APP_TOKEN, slack.env.SLACK_API_URL, {
    logger: pino({ level: "silent" }),
    onGap() {
      if (++connections > 1) reconnected.open();
    },
    async receive({ ack }) {
      arrived.open();
      await reconnected.opened;
      outcome = await ack().then(() => "handled", String);
    },
  });
  await connection.start();
  onTestFinished(() => connection.stop());

  void slack.command({ text: "Write a memo" });
  await arrived.opened;
  slack.sockets.drop();
  await expect.poll(() => outcome).not.toBe("");
  expect(outcome).toBe("handled");
});

async function connected() {
  const slack = await startLocalSlack({ deadlineMs: 30_000 });
  onTestFinished(() => slack.close());
  const seen = { gaps: 0 };
  const [arrived, replaced] = [latch(), latch()];
  const connection = socketConnection(slack.env.SLACK_APP_TOKEN, slack.env.SLACK_API_URL, {
    logger: pino({ level: "silent" }),
    onGap: () => (seen.gaps += 1),
    async receive({ ack }) {
      arrived.open();
      await replaced.opened;
      await ack();
    },
  });
  await connection.start();
  onTestFinished(() => connection.stop());
  return { slack, seen, arrived, replaced };
}

// This fails if an upgrade of the SDK renames the private event on which Tiller sees a refresh.
test("in a refresh the old socket acknowledges until the new one is open, so there is no gap", async () => {
  const { slack, seen, arrived, replaced } = await connected();
  const command = slack.command({ text: "Write a memo" });
  await arrived.opened;
  slack.sockets.refresh();
  await expect.poll(() => slack.sockets.count).toBe(1);
  replaced.open();
  expect((await command).acknowledged).toBe(true);
  // Once the new socket has carried a payload, its greeting has been heard too.
  await slack.command({ text: "Write another" });
  expect(seen.gaps).toBe(1);
});

test("a dropped socket is a gap", async () => {
  const { slack, seen } = await connected();
  slack.sockets.drop();
  await expect.poll(() => seen.gaps).toBe(2);
});
