import type { RequestListener } from "node:http";
import type { Answers } from "../../core/jobs.js";
import type { Task } from "../../core/task.js";
import { forgetSent } from "../../slack/sender/record.js";
import { send, type Sender } from "../../slack/sender/sender.js";
import type { Blobs } from "../../store/blobs.js";
import { type Commit, type Store, StoreUnavailable } from "../../store/store.js";
import { forgetBeginning } from "../beginning.js";
import type { Context } from "../context.js";
import type { Source } from "../source.js";
import type { Listener } from "./bolt-app.js";
import { catchUp, CatchUpRequests } from "./catch-up.js";
import { httpConnection, socketConnection } from "./connection.js";
import { advanceHorizon } from "./horizon.js";
import { Input, sourceName } from "./input.js";
import { readEffect } from "./read-effect.js";
import { receive } from "./receive.js";
import { route } from "./route.js";

export { slackFollower } from "../../slack/sender/follower.js";

export interface SlackOptions {
  connection: { appToken: string } | { signingSecret: string };
  files: Sender["files"];
}

export interface SlackApp extends Source<Input> {
  readEffect: (task: Task, blobs: Blobs, signal: AbortSignal) => Promise<Answers["read"]>;
  /** For `/slack/events` in HTTP mode. It checks Slack's signature. */
  requestListener: RequestListener;
  /** Resolves once Slack can reach Tiller. After that a lost connection comes back by itself. */
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
}

export function openSlack(context: Context, options: SlackOptions): SlackApp {
  const { api, tasks, settings, logger } = context;
  const { files } = options;
  const catchUps = new CatchUpRequests(context);

  const listener: Listener = {
    logger,
    onGap: () => catchUps.request(),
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
      ? socketConnection(options.connection.appToken, api.url, listener)
      : httpConnection(options.connection.signingSecret, listener);

  return {
    name: sourceName,
    input: Input,
    handle: route,
    beforeExpiry: (keys) => advanceHorizon(tasks.store, keys),
    handlers: {
      send: (taskId, stopping) =>
        send({ api, tasks, actionApprovers: settings.actionApprovers, files, logger }, taskId, stopping),
      catchUp: () => catchUp(context),
    },
    readEffect: (task, blobs, signal) => readEffect(context, task, blobs, signal),
    requestListener: connection.requestListener,
    start: () => connection.start(),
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
