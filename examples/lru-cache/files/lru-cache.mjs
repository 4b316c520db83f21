/**
 * A bounded cache whose entries expire. Concurrent misses of one key share a single load.
 *
 * @template K, V
 */
export class LruCache {
  /** @type {Map<K, { value: V, expiresAt: number }>} Least recently used first. */
  #entries = new Map();
  /** @type {Map<K, Promise<V>>} */
  #loads = new Map();
  #maxEntries;
  #ttlMs;
  #now;

  /**
   * @param {object} options
   * @param {number} options.maxEntries
   * @param {number} options.ttlMs How long an entry lives after it is written. May be `Infinity`.
   * @param {() => number} [options.now] The clock, in milliseconds.
   */
  constructor({ maxEntries, ttlMs, now = Date.now }) {
    if (!Number.isInteger(maxEntries) || maxEntries < 1) {
      throw new RangeError(`maxEntries must be a positive integer, not ${maxEntries}`);
    }
    if (typeof ttlMs !== "number" || !(ttlMs > 0)) {
      throw new RangeError(`ttlMs must be a positive number, not ${ttlMs}`);
    }
    this.#maxEntries = maxEntries;
    this.#ttlMs = ttlMs;
    this.#now = now;
  }

  /**
   * @param {K} key
   * @returns {V | undefined}
   */
  get(key) {
    return this.#use(key)?.value;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  set(key, value) {
    this.#entries.set(key, { value, expiresAt: this.#now() + this.#ttlMs });
    if (this.#entries.size > this.#maxEntries) {
      const [leastRecent] = this.#entries.keys();
      this.#entries.delete(leastRecent);
    }
  }

  /** @param {K} key */
  delete(key) {
    this.#entries.delete(key);
  }

  /**
   * Gives the cached value, or else loads and caches it. A failure is not cached.
   *
   * @param {K} key
   * @param {(key: K) => V | Promise<V>} load
   * @returns {Promise<V>}
   */
  async getOrLoad(key, load) {
    const entry = this.#use(key);
    return entry ? entry.value : (this.#loads.get(key) ?? this.#startLoad(key, load));
  }

  /**
   * @param {K} key
   * @param {(key: K) => V | Promise<V>} load
   * @returns {Promise<V>}
   */
  #startLoad(key, load) {
    // Deferred, so that a loader that throws at once fails in the same way as one that rejects.
    const loading = Promise.resolve()
      .then(() => load(key))
      .then((value) => {
        this.set(key, value);
        return value;
      })
      .finally(() => this.#loads.delete(key));
    this.#loads.set(key, loading);
    return loading;
  }

  /**
   * Gives the entry if it is still alive, and makes it the most recently used.
   *
   * @param {K} key
   */
  #use(key) {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    if (!entry || this.#now() >= entry.expiresAt) return undefined;
    this.#entries.set(key, entry);
    return entry;
  }
}
