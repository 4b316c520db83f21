import type { Result } from "../core/events.js";
import type { Task } from "../core/task.js";
import { rolePerformer } from "../jobs/agent/model-turn.js";
import type { Services } from "../jobs/context.js";
import { freeAttempt, type Performer } from "../runtime/runner.js";
import { localScheduler } from "../runtime/schedulers/local.js";
import { watched } from "../runtime/watched.js";
import type { Scheduler } from "../runtime/work.js";
import type { Blobs } from "../store/blobs.js";
import { openStore } from "../store/open.js";
import type { Store } from "../store/store.js";
import { type Bench, doWorkspaceJob, workspaceJobs } from "../workspace/jobs.js";
import type { Setup } from "./services.js";

export interface Engine {
  store: Store;
  scheduler: Scheduler;
}

/** The store, with the scheduler that suits it. Commits through this store wake that scheduler. */
export async function openEngine({ environment, config, logger }: Setup): Promise<Engine> {
  const { redisUrl, dataDir } = environment;
  const store = await openStore({ redisUrl, dataDir, logger });
  const { modelCalls, workspaceJobs } = config.concurrency;
  const options = {
    store,
    logger,
    concurrency: { inbox: 16, slack: 16, model: modelCalls, workspace: workspaceJobs, upkeep: 4 },
  };
  const scheduler = redisUrl
    ? (await import("../runtime/schedulers/queue.js")).queueScheduler({ ...options, redisUrl })
    : localScheduler(options);
  return { store: watched(store, scheduler), scheduler };
}

export type ThreadReader = (task: Task, blobs: Blobs, signal: AbortSignal) => Promise<Result>;

/** Gives each effect to the part that does it. */
export function performerOf(services: Services & Bench, readThread: ThreadReader): Performer {
  const roles = rolePerformer(services);
  return async (task, effect, blobs) => {
    const { job } = effect;
    if (job.kind === "read") return freeAttempt((signal) => readThread(task, blobs, signal));
    if (!workspaceJobs.includes(job.kind)) return roles(task, effect, blobs);
    return freeAttempt((signal) => doWorkspaceJob(services, task, job, blobs, signal));
  };
}
