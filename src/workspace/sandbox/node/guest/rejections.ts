type Executor<T> = (resolve: (value: T | PromiseLike<T>) => void, reject: (reason?: unknown) => void) => void;

const EnginePromise = Promise;
const handled = new WeakSet<object>();
const rejected = new Map<object, unknown>();

/**
 * QuickJS does not report a rejection that nothing handles, so a failed `main()` would exit with 0.
 * Programs get this class as their `Promise`, and their async functions are compiled to use it.
 */
export class WatchedPromise<T> extends EnginePromise<T> {
  static #watching = false;

  constructor(executor: Executor<T>) {
    super(executor);
    // Watching makes a promise too, which must not be watched in turn.
    if (WatchedPromise.#watching) return;
    WatchedPromise.#watching = true;
    void super.then(null, (reason: unknown) => handled.has(this) || rejected.set(this, reason));
    WatchedPromise.#watching = false;
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof EnginePromise;
  }

  // oxlint-disable-next-line unicorn/no-thenable -- it is a promise
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onError?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    handled.add(this);
    rejected.delete(this);
    return super.then(onValue, onError);
  }
}

/** To be called when no promise job is left. */
export function unhandledReasons(): unknown[] {
  return [...rejected.values()];
}
