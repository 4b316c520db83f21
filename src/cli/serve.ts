import type { RequestListener } from "node:http";
import { say } from "../text/sentence.js";
import { performerOf } from "../jobs/perform.js";
import { followClock } from "../runtime/clock-changes.js";
import { retentionDue, retentionHandler } from "../runtime/deletion.js";
import { taskHandlers } from "../runtime/runner.js";
import { Tasks } from "../runtime/tasks.js";
import { keepTidy } from "../runtime/tidying.js";
import type { SlackTokens } from "../settings/environment.js";
import { connectSlack } from "../slack/api.js";
import { Channels } from "../slack/channels.js";
import { sourceContext } from "../sources/context.js";
import { gitHubFollower, gitHubSource } from "../sources/github/source.js";
import { openInbox } from "../sources/inbox.js";
import { scheduleFollower, scheduleSource } from "../sources/schedule/source.js";
import { openSlack, slackFollower } from "../sources/slack/app.js";
import { slackLookups } from "../sources/slack/lookups.js";
import { deliveryFiles } from "../workspace/deliveries.js";
import type { Workspaces } from "../workspace/workspace.js";
import { scopeAdvice } from "./commands/manifest.js";
import { deleterOf, serveDeletions } from "./deletion.js";
import { type Engine, openEngine } from "./engine.js";
import { openMemory } from "../memory/open.js";
import { channelReports } from "../reports/channel-reports.js";
import { openServices, type Setup } from "./services.js";

export interface Server {
  tasks: Tasks;
  workspaces: Workspaces;
  /** Slack's requests, in HTTP mode. */
  slackListener: RequestListener;
  /** Connects and takes up work. False if it was stopped meanwhile. */
  start(): Promise<boolean>;
  /** Null while it can take people's input. */
  whyNotReady(): Promise<string | null>;
  stop(): Promise<void>;
}

export async function serve(setup: Setup, tokens: SlackTokens): Promise<Server> {
  const server = await openServer(setup, tokens);
  await server.start();
  return server;
}

/** The whole of Tiller, on a real Slack or a local one, with no work begun. It opens the engine unless given it. */
export async function openServer(
  setup: Setup,
  { botToken, connection, apiUrl }: SlackTokens,
  engine?: Engine,
): Promise<Server> {
  const { config, logger } = setup;
  const { store, scheduler } = engine ?? (await openEngine(setup));
  const [api, services] = await Promise.all([
    connectSlack({ botToken, apiUrl, store, logger, rateScale: setup.environment.slackRateScale }),
    openServices(setup),
  ]);
  const { workspaces, catalog, policy } = services;
  if (workspaces.nativeMissing)
    logger.info(`Code runs in the embedded sandbox only. ${say(workspaces.nativeMissing)}`);

  const advice = scopeAdvice(api.identity.scopes);
  if (advice) logger.warn(advice);

  const channels = new Channels(api);
  const isPublic = async (id: string): Promise<boolean> => {
    const info = await channels.info(id);
    return info.ok && info.value.kind === "public";
  };
  const memory = openMemory({
    store,
    embedder: catalog.embedder,
    settings: config.lessons,
    isPublic,
    logger,
  });
  const tasks = new Tasks({
    store,
    policy,
    followers: [slackFollower, gitHubFollower, scheduleFollower, memory.follower],
  });
  const actionApprovers = Object.fromEntries(
    Object.entries(config.actions).map(([name, { approvers }]) => [name, approvers]),
  );
  const settings = { approvers: config.approvers, actionApprovers };
  const context = sourceContext({ api, tasks, settings, reports: channelReports(store), logger });
  const slack = openSlack(context, {
    connection,
    files: (task, blobs, delivery) => deliveryFiles(workspaces, task, blobs, delivery),
  });
  const inbox = openInbox(context, [
    slack,
    scheduleSource(context),
    gitHubSource(context, (repository) => workspaces.github(repository)),
  ]);
  const perform = performerOf({
    ...services,
    memory,
    readThread: slack.readEffect,
    slack: slackLookups(context),
  });
  const deleter = deleterOf(store, config);
  const handlers = {
    ...taskHandlers({ tasks, perform, logger }),
    ...inbox.handlers,
    ...memory.handlers,
    retention: retentionHandler(deleter, config.retentionDays, tasks.now),
  };
  const stopping = new AbortController();

  return {
    tasks,
    workspaces,
    slackListener: slack.requestListener,
    async start() {
      const { redisUrl, dataDir } = setup.environment;
      try {
        // Slack first: a wrong token stops start-up before any work has begun.
        await inbox.start();
        if (config.retentionDays) await store.commit({ indexes: [retentionDue(tasks.now())] });
        await scheduler.start(handlers);
      } catch (error) {
        if (!stopping.signal.aborted) throw error;
      }
      void keepTidy({ store, retention: handlers.retention, logger }, stopping.signal);
      if (!redisUrl) void serveDeletions(deleter, { dataDir, logger }, stopping.signal);
      void followClock(store, logger, stopping.signal);
      return !stopping.signal.aborted;
    },
    async whyNotReady() {
      if (stopping.signal.aborted) return "stopping";
      if (!slack.connected()) return "not connected to Slack";
      return store.checkWritable().then(
        () => null,
        () => "the store cannot be written",
      );
    },
    async stop() {
      stopping.abort();
      await Promise.all([inbox.stop(), scheduler.stop()]);
      const connections = Object.values(services.connections).map((connection) => connection.close());
      await Promise.all([workspaces.close(), store.close(), ...connections]);
    },
  };
}
