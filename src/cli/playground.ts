import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { type RequestListener, request as send } from "node:http";
import { join } from "node:path";
import { modelsConfigured } from "../models/catalog.js";
import { loadExamples, startPlayback } from "../playground/playback.js";
import { newSecret } from "../playground/slack/options.js";
import { startLocalSlack } from "../playground/slack/server.js";
import { startPlaygroundWeb } from "../playground/web.js";
import type { Setup } from "./services.js";
import { openEngine } from "./engine.js";
import { playgroundFolder } from "../settings/environment.js";
import { hostExamples, runOnCommit } from "./example-github.js";
import { setUpExamples } from "./example-repositories.js";
import { hasPages, hostPages } from "./example-site.js";
import { endpoints, listen } from "./http.js";
import { packaged } from "../settings/package-files.js";
import { openServer, type Server } from "./serve.js";

/** Someone who tries the playground should not have to wait for a poll. */
const pollSeconds = 3;

/** Tiller on a local Slack. It keeps its own data and never uses Redis, so it cannot touch a team's tasks. */
export async function openPlayground(setup: Setup, askedForPlayback: boolean): Promise<Server> {
  const dataDir = playgroundFolder(setup.environment.dataDir);
  const environment = { ...setup.environment, dataDir, redisUrl: undefined };
  // First, because the store's lock is also what keeps a second Tiller off the rest of the folder.
  const engine = await openEngine({ ...setup, environment });
  const playing = askedForPlayback || !modelsConfigured(setup.config.models, environment.variables);
  // There is one search provider. A team's own would not find the examples' pages.
  const hasOwnWeb = !playing && setup.config.web.channels.length > 0;
  const shipped = loadExamples(packaged("examples")).filter((example) => !(hasOwnWeb && hasPages(example)));
  const site = await hostPages(shipped, join(dataDir, "site-port"));
  const { examples } = site;
  const playback = playing ? await startPlayback({ examples }) : null;
  const variables = playback
    ? { ANTHROPIC_API_KEY: "playback", ANTHROPIC_BASE_URL: playback.url }
    : environment.variables;

  const slack = await startLocalSlack({ dataDir: join(dataDir, "slack") });
  const { config, offered, hosted, webChannels } = await setUpExamples(
    examples,
    setup.config,
    slack,
    join(dataDir, "examples"),
  );
  if (!hasOwnWeb) config.web = site.settings(config.web, webChannels);
  const github = await hostExamples(hosted, join(dataDir, "github-port"), (...job) =>
    runOnCommit(server, ...job),
  );
  config.limits = { ...config.limits, pollSeconds: Math.min(config.limits.pollSeconds, pollSeconds) };
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = slack.env;
  const server: Server = await openServer(
    {
      ...setup,
      environment: { ...environment, variables },
      config: playback ? { ...config, models: {} } : config,
      rehearse: true,
      standIns: github.standIns,
    },
    { botToken, connection: { appToken }, apiUrl },
    engine,
  );
  const web = await startPlaygroundWeb({
    slack,
    port: 0,
    token: keptToken(dataDir),
    examples: offered,
    playback: playing,
  });
  const address = new URL(web.url);
  const { port } = await listen(
    environment,
    "playground",
    endpoints(server, environment, passOnTo(address.port)),
  );
  address.port = String(port);
  await server.start();
  const models = playback
    ? "No model is used: the examples are played back."
    : "Tasks run on your own models.";
  console.log(`\nTiller's playground is open. ${models}\n\n  ${address.href}\n`);
  return {
    ...server,
    async stop() {
      await server.stop();
      await Promise.all([web.close(), slack.close(), github.close(), site.close(), playback?.close()]);
    },
  };
}

/** The same at every start, so that an open page carries on after a restart. */
function keptToken(dataDir: string): string {
  const path = join(dataDir, "page-token");
  const token = (existsSync(path) && readFileSync(path, "utf8").trim()) || newSecret();
  writeFileSync(path, token, { mode: 0o600 });
  return token;
}

/** The page shares one port with the operator's endpoints. Its server sees the headers untouched, and checks them. */
function passOnTo(port: string): RequestListener {
  return (request, response) => {
    const { method, url: path, headers } = request;
    const onward = send(
      { host: "127.0.0.1", port, method, path, headers, agent: false, setHost: false },
      (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
    response.on("close", () => onward.destroy());
  };
}
