import { join } from "node:path";
import { modelsConfigured } from "../models/catalog.js";
import { loadExamples, startPlayback } from "../playground/playback.js";
import { startLocalSlack } from "../playground/slack/server.js";
import { startPlaygroundWeb } from "../playground/web.js";
import type { Setup } from "./cast.js";
import { packaged } from "./package-files.js";
import { type Server, serve } from "./serve.js";

export function playgroundFolder(dataDir: string): string {
  return join(dataDir, "playground");
}

/** Tiller on a local Slack. It keeps its own data and never uses Redis, so it cannot touch a team's tasks. */
export async function openPlayground(setup: Setup, askedForPlayback: boolean): Promise<Server> {
  const { environment, config } = setup;
  const dataDir = playgroundFolder(environment.dataDir);
  const examples = loadExamples(packaged("examples"));
  const playing = askedForPlayback || !modelsConfigured(config.models, environment.variables);
  const playback = playing ? await startPlayback({ examples }) : null;
  const variables = playback
    ? { ANTHROPIC_API_KEY: "playback", ANTHROPIC_BASE_URL: playback.url }
    : environment.variables;

  const slack = await startLocalSlack({ dataDir: join(dataDir, "slack") });
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = slack.env;
  const server = await serve(
    {
      ...setup,
      environment: { ...environment, variables, dataDir, redisUrl: undefined },
      config: playback ? { ...config, models: {} } : config,
      rehearse: true,
    },
    { botToken, connection: { appToken }, apiUrl },
  );
  const web = await startPlaygroundWeb({
    slack,
    port: environment.port ?? 0,
    host: environment.host,
    examples,
    playback: playing,
  });
  const models = playback
    ? "No model is used: the examples are played back."
    : "Tasks run on your own models.";
  console.log(`\nTiller's playground is open. ${models}\n\n  ${web.url}\n`);
  return {
    ...server,
    async stop() {
      await server.stop();
      await Promise.all([web.close(), slack.close(), playback?.close()]);
    },
  };
}
