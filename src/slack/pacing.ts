import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { z } from "zod";
import { type Store, StoreUnavailable } from "../store/store.js";

/** Calls a minute that Slack promises. It allows more in bursts, so these are floors. */
const perMinute: Record<string, number> = {
  "chat.postMessage": 60,
  "chat.postEphemeral": 100,
  "conversations.members": 100,
  "files.completeUploadExternal": 100,
  "files.getUploadURLExternal": 100,
  "files.info": 100,
  "users.info": 100,
  "views.publish": 100,
  "usergroups.list": 20,
  "usergroups.users.list": 20,
};
const perMinuteOtherwise = 50;

/** A full bucket holds this long a stretch of allowance, so only sustained load is ever paced. */
const bucketMs = 120_000;
/** The part of a bucket that low-priority calls, such as progress updates, may not use. */
const reserveMs = 30_000;
/** Calls are written to the store in batches. Replicas miss at most this many of each other's. */
const callsPerWrite = 8;
const writeAttempts = 3;

/** A token bucket kept as the moment when it will be full again, which needs no timer to refill. */
export const Bucket = z.object({
  fullAtMs: z.number(),
  closedUntilMs: z.number(),
  /** What the clock said when these were worked out. */
  asOfMs: z.number().default(0),
});
type Bucket = z.infer<typeof Bucket>;

const fullBucket: Bucket = { fullAtMs: 0, closedUntilMs: 0, asOfMs: 0 };
/** How far replicas' clocks may differ. */
const clockSkewMs = 10_000;

/** What one of Slack's limits counts: a method, or for posts a method in one channel. */
interface RateLimit {
  key: string;
  costMs: number;
  bucket: Bucket;
  version: number;
  unwrittenCalls: number;
  /** The end of the queue of this process's calls, which take turns so as not to race each other. */
  turn: Promise<unknown>;
}

/** Slack's rate limits, shared by every replica. A call costs one read, and every eighth a write. */
export class Pacing {
  readonly #store: Store;
  readonly #logger: Logger;
  readonly #scale: number;
  readonly #limits = new LRUCache<string, RateLimit>({ max: 2_000 });

  constructor(store: Store, logger: Logger, rateScale = 1) {
    this.#store = store;
    this.#logger = logger;
    this.#scale = rateScale;
  }

  /** Spends one call's allowance and gives 0, or spends nothing and gives the milliseconds to wait. */
  take(method: string, channel: string | undefined, progress: boolean): Promise<number> {
    return this.#inTurn(method, channel, async (limit) => {
      await this.#read(limit);
      const nowMs = Date.now();
      const usableMs = (progress ? bucketMs - reserveMs : bucketMs) / this.#scale;
      const fullAtMs = Math.max(limit.bucket.fullAtMs, nowMs) + (limit.unwrittenCalls + 1) * limit.costMs;
      const waitMs = Math.max(limit.bucket.closedUntilMs, fullAtMs - usableMs) - nowMs;
      if (waitMs > 0) return Math.ceil(waitMs);
      limit.unwrittenCalls += 1;
      if (limit.unwrittenCalls >= callsPerWrite) await this.#write(limit);
      return 0;
    });
  }

  /** Honours a `Retry-After`. The limit reopens with only its reserve, so urgent calls go first. */
  close(method: string, channel: string | undefined, forMs: number): Promise<void> {
    const closedUntilMs = Date.now() + forMs;
    return this.#inTurn(method, channel, async (limit) => {
      const fullAtMs = closedUntilMs + (bucketMs - reserveMs) / this.#scale;
      limit.bucket = later(limit.bucket, { closedUntilMs, fullAtMs, asOfMs: Date.now() });
      limit.unwrittenCalls = 0;
      await this.#write(limit);
    });
  }

  #inTurn<T>(
    method: string,
    channel: string | undefined,
    work: (limit: RateLimit) => Promise<T>,
  ): Promise<T> {
    const key = method === "chat.postMessage" ? `pace:${method}:${channel}` : `pace:${method}`;
    const limit = this.#limits.get(key) ?? {
      key,
      costMs: 60_000 / (perMinute[method] ?? perMinuteOtherwise) / this.#scale,
      bucket: fullBucket,
      version: 0,
      unwrittenCalls: 0,
      turn: Promise.resolve(),
    };
    this.#limits.set(key, limit);
    const result = limit.turn.then(() => work(limit));
    limit.turn = result.catch(() => undefined);
    return result;
  }

  async #read(limit: RateLimit): Promise<void> {
    const stored = await this.#store.get(limit.key).catch((error: unknown) => this.#carryOn(error));
    limit.version = stored?.version ?? 0;
    limit.bucket = later(limit.bucket, stored ? Bucket.parse(stored.value) : fullBucket);
  }

  /** Past the last attempt the calls count in this process only, and Slack's 429 is the backstop. */
  async #write(limit: RateLimit): Promise<void> {
    const spentMs = limit.unwrittenCalls * limit.costMs;
    limit.unwrittenCalls = 0;
    for (let attempt = 1; ; attempt++) {
      const asOfMs = Date.now();
      const value = { ...limit.bucket, fullAtMs: Math.max(limit.bucket.fullAtMs, asOfMs) + spentMs, asOfMs };
      const written = await this.#store
        .commit({ records: [{ op: "put", key: limit.key, version: limit.version, value }] })
        .catch((error: unknown) => this.#carryOn(error));
      if (written !== false || attempt === writeAttempts) {
        limit.bucket = value;
        return;
      }
      await this.#read(limit);
    }
  }

  /** People must still hear from Tiller while the store is down. */
  #carryOn(error: unknown): undefined {
    if (!(error instanceof StoreUnavailable)) throw error;
    this.#logger.debug("Pacing Slack calls without the store");
    return undefined;
  }
}

/** A bucket from the future was filled in before the clock was set back, and its times no longer mean anything. */
function later(...buckets: Bucket[]): Bucket {
  const valid = [fullBucket, ...buckets.filter(({ asOfMs }) => asOfMs <= Date.now() + clockSkewMs)];
  const latest = (field: keyof Bucket): number => Math.max(...valid.map((bucket) => bucket[field]));
  return { fullAtMs: latest("fullAtMs"), closedUntilMs: latest("closedUntilMs"), asOfMs: latest("asOfMs") };
}
