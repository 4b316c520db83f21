import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { httpConnection } from "../../src/sources/slack/connection.js";

test("an acknowledgement after Slack's deadline is a warning, and its payload's handling goes on", async () => {
  const log = [];
  const acks = [];
  const { requestListener } = httpConnection("dummy-secret", {
    logger: pino({ level: "warn" }, { write: (line) => void log.push(JSON.parse(line).msg) }),
    receive: async ({ ack }) => void acks.push(ack),
    onGap() {},
  });
  const server = createServer(requestListener).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");

  const body = "command=%2Ftiller&text=list";
  const seconds = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", "dummy-secret").update(`v0:${seconds}:${body}`).digest("hex");
  const response = await fetch(`http://127.0.0.1:${server.address().port}/slack/events`, {
    method: "POST",
    body,
    headers: {
      "content-type": "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": seconds,
      "x-slack-signature": `v0=${signature}`,
    },
  });
  expect(response.ok).toBe(false);
  await acks[0]();
  expect(log.at(-1)).toBe("The connection closed before a payload was acknowledged");
});
