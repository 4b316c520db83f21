import { join } from "node:path";
import { connectSlack, slackApiUrl } from "../../../slack/api.js";
import { trySocket } from "../../../sources/slack/connection.js";
import { openStore } from "../../../store/open.js";
import type { Setup } from "../../services.js";
import { type SlackTokens, slackTokens } from "../../../settings/environment.js";
import { scopeAdvice } from "../manifest.js";
import { type Finding, fail, findings, note, ok } from "./finding.js";

export async function checkSlack(setup: Setup, scratch: string): Promise<Finding[]> {
  const tokens = slackTokens(setup.environment.variables);
  if (!tokens) {
    return [
      note(
        'No token is set, so "tiller start" opens the playground. For Slack, create the app with "tiller manifest", and set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.',
      ),
    ];
  }
  const checks = [() => checkBot(setup, tokens, scratch), () => checkConnection(setup, tokens)];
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

/** A firewall or proxy may pass Slack's API and still refuse its WebSocket, so this opens one. */
async function checkConnection({ logger }: Setup, { connection, apiUrl }: SlackTokens): Promise<Finding[]> {
  if (!("appToken" in connection))
    return [note("HTTP mode: only a request from Slack can prove SLACK_SIGNING_SECRET and the request URL.")];
  await trySocket(connection.appToken, apiUrl ?? slackApiUrl, logger);
  return [ok("SLACK_APP_TOKEN opened a Socket Mode connection.")];
}
