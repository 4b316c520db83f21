/**
 * A lane's one timer. It calls `look` at the earliest time asked for, never twice at once, and always
 * from a fresh turn of the event loop. `look` must not reject, and gives the time of the next call.
 */
export class Alarm {
  readonly #look: () => Promise<number>;
  /** By `performance.now`. Otherwise, once the clock is set back, a later time could pass for an earlier one. */
  #atMs = Infinity;
  #looking = false;
  #stopped = false;
  #cancel: (() => void) | undefined;

  constructor(look: () => Promise<number>) {
    this.#look = look;
  }

  ringBy(atMs: number): void {
    const waitMs = atMs - Date.now();
    // Everything in the past is one time, so that a burst of commits sets the timer once.
    const wantedMs = waitMs <= 0 ? 0 : performance.now() + waitMs;
    if (wantedMs >= this.#atMs) return;
    this.#atMs = wantedMs;
    if (!this.#looking) this.#arm();
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel?.();
  }

  #arm(): void {
    this.#cancel?.();
    if (this.#stopped) return;
    const waitMs = this.#atMs - performance.now();
    if (waitMs > 0) {
      const timer = setTimeout(() => void this.#ring(), waitMs);
      this.#cancel = () => clearTimeout(timer);
    } else {
      // The shortest timeout takes a millisecond.
      const immediate = setImmediate(() => void this.#ring());
      this.#cancel = () => clearImmediate(immediate);
    }
  }

  async #ring(): Promise<void> {
    this.#atMs = Infinity;
    this.#looking = true;
    this.ringBy(await this.#look());
    this.#looking = false;
    this.#arm();
  }
}
