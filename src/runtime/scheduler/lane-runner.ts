import type { Claimed } from "../../store/store.js";
import { dueIndex, type Lane } from "../work.js";
import { Alarm } from "./alarm.js";
import type { Dispatcher, SchedulerOptions } from "./dispatcher.js";

/** Effects that fall due together start in the plan's order, although the index puts 10 before 9. */
const byNumber = new Intl.Collator("en", { numeric: true }).compare;

/** Holds only what is running or has failed. What is waiting is claimed from the store when a place is free. */
export class LaneRunner {
  readonly alarm = new Alarm(() => this.#look());
  readonly #lane: Lane;
  readonly #replica: string;
  readonly #dispatcher: Dispatcher;
  readonly #options: Required<Pick<SchedulerOptions, "pollMs" | "claimMs">> & SchedulerOptions;
  readonly #running = new Set<string>();
  readonly #failed = new Map<string, { failures: number; retryAtMs: number }>();
  /** An outage fails every look, and is logged once. */
  #failing = false;
  /** By `performance.now`, which a change of the clock does not move. */
  #renewedAtMs = performance.now();
  #takeNothingUntilMs = 0;

  constructor(lane: Lane, replica: string, dispatcher: Dispatcher, options: SchedulerOptions) {
    this.#lane = lane;
    this.#replica = replica;
    this.#dispatcher = dispatcher;
    this.#options = { ...options, pollMs: options.pollMs ?? 1000, claimMs: options.claimMs ?? 10_000 };
    this.alarm.ringBy(0);
  }

  /** Work that ignored the signal to stop stays claimed until that runs out, since it may still be running. */
  async handOver(): Promise<void> {
    await this.#claim(0, [], Date.now());
  }

  async #look(): Promise<number> {
    const { logger, pollMs, claimMs } = this.#options;
    let nextMs = Infinity;
    try {
      nextMs = await this.#startDue();
      this.#failing = false;
    } catch (error) {
      if (!this.#failing && !this.#dispatcher.stopping)
        logger.warn({ err: error, lane: this.#lane }, "Due work could not be read");
      this.#failing = true;
    }
    // Each look renews the claim. It also finds what no `notice` announced: another replica's work,
    // a commit whose outcome was unknown, or work that a jump of the clock has made due.
    return Math.min(nextMs, Date.now() + Math.min(pollMs, claimMs / 4));
  }

  /** Fills the free places, oldest first, and says when there will be more to start. */
  async #startDue(): Promise<number> {
    const nowMs = Date.now();
    const waiting = [...this.#failed].filter(([, { retryAtMs }]) => retryAtMs > nowMs);
    const { concurrency, claimMs } = this.#options;
    // After an outage every replica's claim may have run out. Each gets time to renew its own, since
    // work that is taken from a live replica loses a result that has been paid for.
    const wasAway = performance.now() - this.#renewedAtMs > claimMs / 2;
    const holdsBack = wasAway || performance.now() < this.#takeNothingUntilMs;
    const { members, nextMs } = await this.#claim(
      holdsBack ? 0 : concurrency[this.#lane] - this.#running.size,
      waiting.map(([id]) => id),
      nowMs,
    );
    this.#renewedAtMs = performance.now();
    if (wasAway) this.#takeNothingUntilMs = this.#renewedAtMs + claimMs / 4;
    if (this.#dispatcher.stopping) return Infinity;
    for (const id of members.sort(byNumber)) void this.#run(id);
    // Due work is left, and waits for the end of a run or for the next poll.
    if (nextMs <= nowMs) return Infinity;
    // All due work was claimed, so a failure whose time has come and that is not running was withdrawn.
    for (const [id, { retryAtMs }] of this.#failed)
      if (retryAtMs <= nowMs && !this.#running.has(id)) this.#failed.delete(id);
    return waiting.reduce((atMs, [, { retryAtMs }]) => Math.min(atMs, retryAtMs), nextMs);
  }

  #claim(count: number, skip: string[], nowMs: number): Promise<Claimed> {
    const { store, concurrency, claimMs } = this.#options;
    return store.claim(dueIndex(this.#lane), {
      replica: this.#replica,
      keep: [...this.#running],
      skip,
      count,
      // Vendors limit the account and not the replica.
      sharedLimit: this.#lane === "model" ? concurrency.model : null,
      nowMs,
      forMs: claimMs,
    });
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
