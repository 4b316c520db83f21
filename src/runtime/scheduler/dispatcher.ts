import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { type Store, StoreUnavailable } from "../../store/store.js";
import type { Handlers, Lane } from "../work.js";

export interface SchedulerOptions {
  store: Store;
  concurrency: Record<Lane, number>;
  logger: Logger;
  /** How often the store is read for work that no commit announced. */
  pollMs?: number;
  /** How long a silent replica keeps its work. */
  claimMs?: number;
  /** The first wait after a handler throws. It doubles with each failure in a row. */
  retryMs?: number;
  /** How long `stop` waits for handlers that it has signalled. */
  graceMs?: number;
}

const longestRetryMs = 30_000;

/** Calls handlers, and decides what a failure and a stop mean. */
export class Dispatcher {
  readonly #logger: Logger;
  readonly #retryMs: number;
  readonly #graceMs: number;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();
  handlers: Handlers = {};

  constructor({ logger, retryMs = 250, graceMs = 3000 }: SchedulerOptions) {
    this.#logger = logger;
    this.#retryMs = retryMs;
    this.#graceMs = graceMs;
    setMaxListeners(0, this.#stopping.signal);
  }

  get stopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  /** Never rejects. After a failure it gives the time to wait, which grows with the `failures` before it. */
  async run(id: string, failures: number): Promise<{ retryInMs: number } | undefined> {
    const run = this.#call(id);
    this.#running.add(run);
    try {
      await run;
      return undefined;
    } catch (error) {
      if (this.stopping) return undefined;
      // An outage is not this work's fault, and must not delay it once the store is back.
      const outage = error instanceof StoreUnavailable;
      const retryInMs = Math.min(this.#retryMs * 2 ** Math.min(failures, outage ? 3 : 20), longestRetryMs);
      this.#logger[outage ? "warn" : "error"](
        { err: error, id, retryInMs },
        "Work failed and will be retried",
      );
      return { retryInMs };
    } finally {
      this.#running.delete(run);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await settledWithin(this.#graceMs, this.#running);
  }

  async #call(id: string): Promise<void> {
    const [kind = ""] = id.split("/", 1);
    // The entry is kept: during a deploy, a newer replica may know the kind.
    const handler = Object.hasOwn(this.handlers, kind) ? this.handlers[kind] : undefined;
    if (!handler) throw new Error(`There is no handler for work of kind "${kind}".`);
    await handler(id.slice(kind.length + 1), this.#stopping.signal);
  }
}

/** Resolves when all have settled or the time is up, and leaves no timer behind. */
export async function settledWithin(ms: number, promises: Iterable<Promise<unknown>>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await Promise.race([Promise.allSettled(promises), late]);
  clearTimeout(timer);
}
