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
    onConnected() {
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
