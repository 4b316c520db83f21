import { LRUCache } from "lru-cache";
import type { Outcome } from "./api.js";

/** A short memory of Slack's answers. Simultaneous askers share one call, and failures are not kept. */
export class Lookups<T> {
  readonly #answers: LRUCache<string, Promise<Outcome<T>>>;

  constructor(bounds: { max: number; ttlMs: number }) {
    this.#answers = new LRUCache({ max: bounds.max, ttl: bounds.ttlMs });
  }

  async get(key: string, ask: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
    const known = this.#answers.get(key);
    if (known) return known;
    const answer = ask();
    this.#answers.set(key, answer);
    let keep = false;
    try {
      keep = (await answer).ok;
    } finally {
      if (!keep) this.#answers.delete(key);
    }
    return answer;
  }

  forget(key: string): void {
    this.#answers.delete(key);
  }
}
