import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SetupError } from "../core/setup-error.js";
import { Task } from "../core/task.js";
import { readRecord } from "../memory/records.js";
import { taskKey, threadKey } from "../runtime/task-keys.js";
import { openStore } from "../store/open.js";
import type { Store } from "../store/store.js";
import type { Setup } from "./services.js";
import { type Environment, playgroundFolder } from "../settings/environment.js";

export interface StoreLocation {
  redisUrl: string | undefined;
  redisReplicated?: boolean;
  dataDir: string;
  /** For people. A Redis address is left out, since it may hold a password. */
  name: string;
  hasData: boolean;
}

const messageLink = /\/archives\/([A-Z0-9]+)\/p(\d{10})(\d{6})/;

/** Where `tiller start` keeps its tasks. Without Slack's token that is the playground, unless only the team's folder has data. */
export function placeOf({ variables, redisUrl, redisReplicated, dataDir }: Environment): StoreLocation {
  if (redisUrl) return { redisUrl, redisReplicated, dataDir, name: "the Redis at REDIS_URL", hasData: true };
  const embedded = (folder: string): StoreLocation => ({
    redisUrl,
    dataDir: folder,
    name: folder,
    hasData: existsSync(join(folder, "tiller.db")),
  });
  const [team, playground] = [embedded(dataDir), embedded(playgroundFolder(dataDir))];
  return variables.SLACK_BOT_TOKEN || (team.hasData && !playground.hasData) ? team : playground;
}

/** Reads beside a running server, and creates nothing. The store is null where there is no data yet. */
export async function reading<T>(
  { environment, logger }: Setup,
  read: (store: Store | null, place: StoreLocation) => Promise<T>,
): Promise<T> {
  const place = placeOf(environment);
  const store = place.hasData ? await openStore({ ...place, readOnly: true, logger }) : null;
  try {
    return await read(store, place);
  } finally {
    await store?.close();
  }
}

/** `given` is a task's id, or a link to a message in its thread. */
export function readingTask<T>(
  setup: Setup,
  given: string,
  read: (store: Store, task: Task, place: StoreLocation) => Promise<T>,
): Promise<T> {
  return reading(setup, async (store, place) => {
    const task = store && (await findTask(store, given));
    if (store && task) return read(store, task, place);
    throw new SetupError(
      `There is no task ${given} in ${place.name}: give an id from "tiller tasks", or a link to the task's thread.`,
    );
  });
}

export async function findTask(store: Store, given: string): Promise<Task | null> {
  const [, channel, seconds, micros] = messageLink.exec(given) ?? [];
  const thread = /[?&;]thread_ts=(\d+\.\d+)/.exec(given)?.[1] ?? `${seconds}.${micros}`;
  const id = channel ? (await readRecord(store, threadKey(channel, thread), z.string())).value : given.trim();
  return id === null ? null : (await readRecord(store, taskKey(id), Task)).value;
}
