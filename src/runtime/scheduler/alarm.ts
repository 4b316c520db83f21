/**
 * A lane's one timer. It calls `look` at the earliest time asked for, never twice at once, and always
 * from a fresh turn of the event loop. `look` must not reject, and gives the time of the next call.
 */
export class Alarm {
  readonly #look: () => Promise<number>;
  #atMs = Infinity;
  #looking = false;
  #stopped = false;
  #cancel: (() => void) | undefined;

  constructor(look: () => Promise<number>) {
    this.#look = look;
  }

  ringBy(atMs: number): void {
    if (atMs >= this.#atMs) return;
    // Everything in the past is one time, so that a burst of commits sets the timer once.
    this.#atMs = atMs <= Date.now() ? 0 : atMs;
    if (!this.#looking) this.#arm();
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel?.();
  }

  #arm(): void {
    this.#cancel?.();
    if (this.#stopped) return;
    const waitMs = this.#atMs - Date.now();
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
    const nextMs = await this.#look();
    this.#looking = false;
    this.#atMs = Math.min(this.#atMs, nextMs);
    this.#arm();
  }
}
