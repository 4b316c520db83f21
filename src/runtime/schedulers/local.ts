import type { IndexEntry } from "../../store/store.js";
import { Alarm } from "./alarm.js";
import { Dispatcher, type SchedulerOptions } from "./dispatcher.js";
import { dueIndex, type Lane, lanes, type Scheduler } from "../work.js";

/** Runs due work in this process, which must be the only one to run this store's work. */
export function localScheduler(options: SchedulerOptions): Scheduler {
  const dispatcher = new Dispatcher(options);
  const byIndex = new Map<string, LocalLane>();
  return {
    async start(handlers) {
      if (dispatcher.stopping) return;
      dispatcher.handlers = handlers;
      for (const lane of lanes) byIndex.set(dueIndex(lane), new LocalLane(lane, dispatcher, options));
    },
    notice(changes) {
      for (const { index, score } of changes) if (score !== null) byIndex.get(index)?.alarm.ringBy(score);
    },
    async stop() {
      for (const lane of byIndex.values()) lane.alarm.stop();
      await dispatcher.stop();
    },
  };
}

/** Holds only what is running or has failed. What is waiting is read from the store when a place is free. */
class LocalLane {
  readonly alarm = new Alarm(() => this.#look());
  readonly #lane: Lane;
  readonly #dispatcher: Dispatcher;
  readonly #options: SchedulerOptions;
  readonly #running = new Set<string>();
  readonly #failed = new Map<string, { failures: number; retryAtMs: number }>();

  constructor(lane: Lane, dispatcher: Dispatcher, options: SchedulerOptions) {
    this.#lane = lane;
    this.#dispatcher = dispatcher;
    this.#options = options;
    this.alarm.ringBy(0);
  }

  async #look(): Promise<number> {
    const { logger, pollMs = 1000 } = this.#options;
    let nextMs = Infinity;
    try {
      nextMs = await this.#startDue();
    } catch (error) {
      logger.warn({ err: error, lane: this.#lane }, "Due work could not be read");
    }
    // Poll anyway: no `notice` follows a commit whose outcome was unknown, and the clock may jump.
    return Math.min(nextMs, Date.now() + pollMs);
  }

  /** Fills the free places, oldest first, and says when there will be more to start. */
  async #startDue(): Promise<number> {
    const places = this.#options.concurrency[this.#lane];
    if (this.#running.size >= places) return Infinity;
    // A run that ends during the read may have removed the entry that the read returns.
    const busy = new Set(this.#running);
    const entries = await this.#options.store.range(dueIndex(this.#lane), {
      limit: places + this.#failed.size,
    });
    const nowMs = Date.now();
    let nextMs = Infinity;
    for (const { member: id, score } of entries) {
      if (this.#dispatcher.stopping || this.#running.size >= places) break;
      if (busy.has(id)) continue;
      const atMs = Math.max(score, this.#failed.get(id)?.retryAtMs ?? score);
      if (atMs <= nowMs) void this.#run(id);
      else nextMs = Math.min(nextMs, atMs);
    }
    if (this.#running.size < places) this.#forgetFailuresBut(entries);
    return nextMs;
  }

  /** With a place left over, all due work was read: a failure that is not among it was withdrawn. */
  #forgetFailuresBut(entries: IndexEntry[]): void {
    const listed = new Set(entries.map(({ member }) => member));
    for (const id of this.#failed.keys()) if (!listed.has(id)) this.#failed.delete(id);
  }

  async #run(id: string): Promise<void> {
    this.#running.add(id);
    const failures = this.#failed.get(id)?.failures ?? 0;
    const failure = await this.#dispatcher.run(id, failures);
    if (failure) this.#failed.set(id, { failures: failures + 1, retryAtMs: Date.now() + failure.retryInMs });
    else this.#failed.delete(id);
    this.#running.delete(id);
    this.alarm.ringBy(0);
  }
}
