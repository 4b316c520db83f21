import { openScheduler } from "../runtime/scheduler/scheduler.js";
import { watched } from "../runtime/watched.js";
import type { Scheduler } from "../runtime/work.js";
import { openStore } from "../store/open.js";
import type { Store } from "../store/store.js";
import type { Setup } from "./services.js";

export interface Engine {
  store: Store;
  scheduler: Scheduler;
}

/** The store, with its scheduler. Commits through this store wake the scheduler. */
export async function openEngine({ environment, config, logger }: Setup): Promise<Engine> {
  const { redisUrl, redisReplicated, dataDir } = environment;
  const store = await openStore({ redisUrl, redisReplicated, dataDir, logger });
  const { modelCalls, workspaceJobs } = config.concurrency;
  const scheduler = openScheduler({
    store,
    logger,
    concurrency: { inbox: 16, slack: 16, model: modelCalls, workspace: workspaceJobs, upkeep: 4 },
  });
  return { store: watched(store, scheduler), scheduler };
}
