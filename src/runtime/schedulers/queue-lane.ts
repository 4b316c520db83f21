import { type createNodeRedisClient, DelayedError, type Job, Queue, WaitingError, Worker } from "bullmq";
import { redisPrefix } from "../../store/redis/commit.js";
import type { IndexChange } from "../../store/store.js";
import { Alarm } from "./alarm.js";
import type { Dispatcher, SchedulerOptions } from "./dispatcher.js";
import { due, dueIndex, type Lane } from "../work.js";

export interface QueueOptions extends SchedulerOptions {
  /** How long a silent replica keeps its work. Another resumes it within one and a half times this. */
  lockMs?: number;
}

interface Wiring {
  dispatcher: Dispatcher;
  connection: ReturnType<typeof createNodeRedisClient>;
  /** An entry's time in this lane's index, or null when it has none. */
  dueAt: (id: string) => Promise<number | null>;
}

/** How much of a backlog a poll moves into the queue, and how soon it comes back for more. */
const batch = 200;
const refillMs = 50;
const quietMs = 10_000;

/** BullMQ refuses ids with colons or of digits alone, and keeps its own keys beside them. */
function jobId(id: string): string {
  return `id-${encodeURIComponent(id)}`;
}

/**
 * One BullMQ queue, fed from one due index. A job is named by its work's id and exists only while that
 * work is due, so adding it twice does nothing, and a job that is lost comes back with the next poll.
 */
export class QueueLane {
  started = false;
  readonly #alarm = new Alarm(() => this.#look());
  readonly #lane: Lane;
  readonly #wiring: Wiring;
  readonly #options: QueueOptions;
  readonly #queue: Queue;
  readonly #worker: Worker;
  readonly #taken = new Map<string, Promise<void>>();
  #quietUntilMs = 0;

  constructor(lane: Lane, wiring: Wiring, options: QueueOptions) {
    this.#lane = lane;
    this.#wiring = wiring;
    this.#options = options;
    const { lockMs = 10_000, concurrency } = options;
    const shared = { connection: wiring.connection, prefix: `${redisPrefix}:queue` };
    this.#queue = new Queue(lane, {
      ...shared,
      // A job that is kept would silently block its id from being added again.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    this.#worker = new Worker(lane, (job, token) => this.#take(job, token), {
      ...shared,
      autorun: false,
      concurrency: concurrency[lane],
      lockDuration: lockMs,
      stalledInterval: Math.ceil(lockMs / 10),
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 250,
      drainDelay: 2,
    });
    this.#queue.on("error", (error) => this.#report(error));
    this.#worker.on("error", (error) => this.#report(error));
    // BullMQ ignored any add of this id while the job existed, so see whether the work is due again.
    this.#worker.on("completed", ({ name: id }) => {
      wiring.dueAt(id).then(
        (atMs) => this.notice([due(lane, id, atMs)]),
        (error: unknown) => this.#report(error),
      );
    });
  }

  async start(): Promise<void> {
    // Nothing is written here, so that Tiller starts on a full Redis.
    await this.#worker.waitUntilReady();
    if (this.#wiring.dispatcher.stopping) return;
    this.#worker
      .run()
      .catch((error: unknown) => this.#options.logger.error({ err: error }, "A worker ended"));
    this.#alarm.ringBy(0);
    this.started = true;
  }

  notice(changes: IndexChange[]): void {
    const nowMs = Date.now();
    const ready: { member: string; score: number }[] = [];
    for (const { member, score } of changes) {
      if (score === null) continue;
      if (score <= nowMs) ready.push({ member, score });
      else this.#alarm.ringBy(score);
    }
    // A large commit is left to the poll, which keeps the queue short.
    if (ready.length > batch) this.#alarm.ringBy(0);
    else this.#add(ready.sort((a, b) => a.score - b.score)).catch((error: unknown) => this.#report(error));
  }

  takeNoMore(): void {
    this.#alarm.stop();
    void this.#worker.pause(true);
  }

  async handedOver(): Promise<void> {
    await Promise.allSettled(this.#taken.values());
  }

  /** Work that ignored the signal keeps its lock until that runs out, since it may still be running. */
  async close(): Promise<void> {
    await Promise.all([this.#worker.close(true), this.#queue.close()]);
  }

  async #look(): Promise<number> {
    let nextMs = Infinity;
    try {
      nextMs = await this.#refill();
    } catch (error) {
      this.#report(error);
    }
    return Math.min(nextMs, Date.now() + (this.#options.pollMs ?? 1000));
  }

  /** Queues the oldest due work, and says when there will be more. */
  async #refill(): Promise<number> {
    const { store } = this.#options;
    const index = dueIndex(this.#lane);
    const [first] = await store.range(index, { limit: 1 });
    const nowMs = Date.now();
    if (!first || first.score > nowMs) return first?.score ?? Infinity;

    const { active = 0, delayed = 0, wait = 0 } = await this.#queue.getJobCounts("active", "delayed", "wait");
    if (wait >= batch) {
      await this.#shareLimit();
      return nowMs + refillMs;
    }
    // Work that is running or waiting for a retry is still in the index, and must not crowd out the rest.
    const limit = active + delayed + 2 * batch;
    const entries = await store.range(index, { limit });
    await this.#add(entries.filter(({ score }) => score <= nowMs));
    const later = entries.find(({ score }) => score > nowMs);
    return later?.score ?? (entries.length === limit ? nowMs + refillMs : Infinity);
  }

  /** Vendors limit the account and not the replica. The limit lives with the queue, and is lost with it. */
  async #shareLimit(): Promise<void> {
    if (this.#lane !== "model") return;
    const limit = this.#options.concurrency.model;
    if ((await this.#queue.getGlobalConcurrency()) !== limit) await this.#queue.setGlobalConcurrency(limit);
  }

  async #add(entries: { member: string }[]): Promise<void> {
    if (entries.length === 0) return;
    // Before adding: after Redis was flushed, each replica would otherwise run jobs with no shared limit.
    await this.#shareLimit();
    // Not addBulk, which on node-redis fails for good once a restart has emptied Redis's script cache.
    await Promise.all(entries.map(({ member }) => this.#queue.add(member, {}, { jobId: jobId(member) })));
  }

  /** After a lock is lost in an outage, the job may come back to the replica that is still running it. */
  async #take(job: Job, token: string | undefined): Promise<void> {
    const run = Promise.allSettled([this.#taken.get(job.name)]).then(() => this.#run(job, token));
    this.#taken.set(job.name, run);
    try {
      await run;
    } finally {
      if (this.#taken.get(job.name) === run) this.#taken.delete(job.name);
    }
  }

  async #run(job: Job, token: string | undefined): Promise<void> {
    const { dispatcher, dueAt } = this.#wiring;
    // The store is the truth: the entry may have moved or gone while the job waited.
    const atMs = await dueAt(job.name);
    if (atMs === null || atMs > Date.now()) return;
    const failure = dispatcher.stopping ? undefined : await dispatcher.run(job.name, job.attemptsStarted - 1);
    if (dispatcher.stopping) {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    if (failure) {
      await job.moveToDelayed(Date.now() + failure.retryInMs, token);
      throw new DelayedError();
    }
  }

  /** The poll repairs whatever went wrong. An outage repeats its errors many times a second. */
  #report(error: unknown): void {
    if (this.#wiring.dispatcher.stopping || Date.now() < this.#quietUntilMs) return;
    this.#quietUntilMs = Date.now() + quietMs;
    this.#options.logger.warn({ reason: String(error), lane: this.#lane }, "The queue failed and will retry");
  }
}
