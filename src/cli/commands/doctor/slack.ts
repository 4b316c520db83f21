import { join } from "node:path";
import { LogLevel, WebAPIPlatformError, WebClient } from "@slack/web-api";
import { connectSlack } from "../../../slack/api.js";
import { openStore } from "../../../store/open.js";
import type { Setup } from "../../services.js";
import { type SlackTokens, slackTokens } from "../../../settings/environment.js";
import { scopeAdvice } from "../manifest.js";
import { type Finding, fail, findings, note, ok } from "./finding.js";

const timeoutMs = 15_000;

export async function checkSlack(setup: Setup, scratch: string): Promise<Finding[]> {
  const tokens = slackTokens(setup.environment.variables);
  if (!tokens) {
    return [
      note(
        'No token is set, so "tiller start" opens the playground. For Slack, create the app with "tiller manifest", and set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.',
      ),
    ];
  }
  const checks = [() => checkBot(setup, tokens, scratch), () => checkConnection(tokens)];
  return (await Promise.all(checks.map(findings))).flat();
}

async function checkBot(
  { logger }: Setup,
  { botToken, apiUrl }: SlackTokens,
  scratch: string,
): Promise<Finding[]> {
  // The client paces its calls through a store, and the real one may be the thing that is broken.
  const store = await openStore({ dataDir: join(scratch, "store"), logger });
  const { identity } = await connectSlack({ botToken, apiUrl, store, logger }).finally(() => store.close());
  const advice = scopeAdvice(identity.scopes);
  return [
    ok(`SLACK_BOT_TOKEN belongs to ${identity.workspaceUrl}`),
    advice ? fail(advice) : ok("The app has every scope in the manifest."),
  ];
}

/** It asks for a socket's address but never connects, since Slack would then send it a share of the events. */
async function checkConnection({ connection, apiUrl }: SlackTokens): Promise<Finding[]> {
  if (!("appToken" in connection))
    return [note("HTTP mode: only a request from Slack can prove SLACK_SIGNING_SECRET and the request URL.")];
  try {
    await new WebClient(connection.appToken, {
      slackApiUrl: apiUrl,
      timeout: timeoutMs,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logLevel: LogLevel.ERROR,
    }).apps.connections.open();
    return [ok("SLACK_APP_TOKEN may open Socket Mode connections.")];
  } catch (error) {
    return [
      fail(
        error instanceof WebAPIPlatformError
          ? `Slack refused SLACK_APP_TOKEN (${error.data.error.slice(0, 100)}): set it to an app-level token (xapp-…) with the connections:write scope, from the app's Basic Information page.`
          : "Slack gave no answer about SLACK_APP_TOKEN: check the network and SLACK_API_URL, and copy the token again.",
      ),
    ];
  }
}
