import type { RequestListener } from "node:http";
import type { Logger } from "pino";
import type { Answers } from "../../core/jobs.js";
import type { Task } from "../../core/task.js";
import type { Insight } from "../../memory/memory.js";
import type { Tasks } from "../../runtime/tasks.js";
import type { Handlers } from "../../runtime/work.js";
import { forgetBeginning } from "./beginning.js";
import { catchUp, CatchUpRequests } from "./catch-up.js";
import { httpConnection, type Listener, socketConnection } from "./connection.js";
import type { Context } from "./context.js";
import { expireKeys, expiryDue } from "./entries.js";
import { inboxHandler } from "./inbox.js";
import { readEffect } from "./read-effect.js";
import { receive } from "./receive.js";
import type { Blobs } from "../../store/blobs.js";
import { type Commit, type Store, StoreUnavailable } from "../../store/store.js";
import type { SlackApi } from "../../slack/api.js";
import { Channels } from "../../slack/channels.js";
import { People } from "../../slack/people.js";
import { forgetSent } from "../../slack/sender/record.js";
import { send, type Sender } from "../../slack/sender/sender.js";
import type { SlackSettings } from "../../slack/settings.js";

export { slackFollower } from "../../slack/sender/follower.js";

export interface SlackOptions {
  api: SlackApi;
  connection: { appToken: string } | { signingSecret: string };
  apiUrl?: string | undefined;
  tasks: Tasks;
  settings: SlackSettings;
  insight: Insight;
  files: Sender["files"];
  logger: Logger;
}

export interface SlackApp {
  handlers: Handlers;
  readEffect: (task: Task, blobs: Blobs, signal: AbortSignal) => Promise<Answers["read"]>;
  /** For `/slack/events` in HTTP mode. It checks Slack's signature. */
  requestListener: RequestListener;
  /** Resolves once Slack can reach Tiller. After that a lost connection comes back by itself. */
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
}

export function openSlack(options: SlackOptions): SlackApp {
  const { api, apiUrl = "https://slack.com/api/", tasks, settings, insight, files, logger } = options;
  const channels = new Channels(api);
  const people = new People(
    api,
    { channels: settings.approvers, actions: settings.actionApprovers },
    channels,
  );
  const context: Context = { api, apiUrl, tasks, people, channels, settings, insight, logger };
  const catchUps = new CatchUpRequests(context);

  const listener: Listener = {
    logger,
    onConnected: () => catchUps.request(),
    receive: (event) =>
      receive(context, event).catch((error: unknown) => {
        logger[error instanceof StoreUnavailable ? "warn" : "error"](
          { err: error },
          "A payload was not stored",
        );
        catchUps.request();
        throw error;
      }),
  };
  const connection =
    "appToken" in options.connection
      ? socketConnection(options.connection.appToken, apiUrl, listener)
      : httpConnection(options.connection.signingSecret, listener);

  return {
    handlers: {
      inbox: inboxHandler(context),
      send: (taskId, stopping) =>
        send({ api, tasks, actionApprovers: settings.actionApprovers, files, logger }, taskId, stopping),
      catchUp: () => catchUp(context),
      expireKeys: () => expireKeys(tasks.store, tasks.now()),
    },
    readEffect: (task, blobs, signal) => readEffect(context, task, blobs, signal),
    requestListener: connection.requestListener,
    async start() {
      await tasks.store.commit({ indexes: [expiryDue(tasks.now())] });
      await connection.start();
    },
    async stop() {
      await Promise.all([catchUps.stop(), connection.stop()]);
    },
    connected: () => connection.connected(),
  };
}

/** What to commit along with a task's deletion, so that nothing is left of its thread. */
export async function forgetThread(store: Store, task: Task): Promise<Commit> {
  const { records, indexes } = await forgetSent(store, task);
  return { records: [...records, await forgetBeginning(store, task.id)], indexes };
}
