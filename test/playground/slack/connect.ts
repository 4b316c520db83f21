import { App, LogLevel, SocketModeReceiver } from "@slack/bolt";
import { WebClient } from "@slack/web-api";
import { onTestFinished } from "vitest";
import type { LocalSlackOptions } from "../../../src/playground/slack/options.js";
import { type LocalSlack, startLocalSlack } from "../../../src/playground/slack/server.js";

const clientOptions = (slack: LocalSlack) => ({
  slackApiUrl: slack.env.SLACK_API_URL,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
});

export const clientOf = (slack: LocalSlack, token = slack.env.SLACK_BOT_TOKEN) =>
  new WebClient(token, { ...clientOptions(slack), logLevel: LogLevel.ERROR });

export async function open(options?: LocalSlackOptions) {
  const slack = await startLocalSlack(options);
  onTestFinished(slack.close);
  return { slack, client: clientOf(slack), channel: slack.channels.general };
}

/** A real Bolt app on a socket, stopped with the test. */
export async function connect(slack: LocalSlack) {
  const logLevel = LogLevel.ERROR;
  const receiver = new SocketModeReceiver({
    appToken: slack.env.SLACK_APP_TOKEN,
    installerOptions: { clientOptions: clientOptions(slack) },
    clientPingTimeout: 1000,
    logLevel,
  });
  const app = new App({
    token: slack.env.SLACK_BOT_TOKEN,
    receiver,
    clientOptions: clientOptions(slack),
    logLevel,
  });
  await app.start();
  onTestFinished(async () => {
    await app.stop();
  });
  return app;
}

export const plain = (text: string) => ({ type: "plain_text" as const, text });
export const section = (text: string, verbatim = true) => ({
  type: "section" as const,
  text: { type: "mrkdwn" as const, text, verbatim },
});
export const button = (label: string, more = {}) => ({
  type: "button" as const,
  text: plain(label),
  action_id: label,
  value: label,
  ...more,
});
