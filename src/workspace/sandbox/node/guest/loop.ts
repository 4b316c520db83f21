import { host } from "./host.js";
import { unhandledReasons } from "./rejections.js";

type Callback = (...values: unknown[]) => void;

const pending = new Set<Timer>();

class Timer {
  dueMs: number;
  referenced = true;

  constructor(
    readonly fire: () => void,
    readonly delayMs: number,
    readonly repeats: boolean,
  ) {
    this.dueMs = Date.now() + delayMs;
    pending.add(this);
  }

  ref(): this {
    return Object.assign(this, { referenced: true });
  }

  unref(): this {
    return Object.assign(this, { referenced: false });
  }

  hasRef(): boolean {
    return this.referenced;
  }
}

const clear = (timer: Timer): void => void pending.delete(timer);
const start =
  (repeats: boolean) =>
  (callback: Callback, delayMs = 1, ...values: unknown[]) =>
    new Timer(() => callback(...values), Math.max(1, Number(delayMs) || 1), repeats);

export const timers = {
  setTimeout: start(false),
  setInterval: start(true),
  setImmediate: (callback: Callback, ...values: unknown[]) => new Timer(() => callback(...values), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `${String(error)}\n`;
  const frames = (error.stack ?? "").split("\n").filter((frame) => frame.includes("sandbox-program:"));
  return [`${error.name}: ${error.message}`, ...frames.slice(0, 10), ""].join("\n");
}

let mainSettled = false;

/** The engine drives this, and runs every promise job between two turns. */
export const eventLoop = {
  /** Asked when nothing is left to wait for. True means that it has made more work. */
  onIdle: (): boolean => false,
  onLoaded: async (): Promise<void> => undefined,

  start(main: unknown): void {
    Promise.resolve(main)
      .then(() => eventLoop.onLoaded())
      .then(() => (mainSettled = true), eventLoop.crash);
  },

  crash: (error: unknown): void => {
    host("stderr", describeError(error));
    host("exit", 1);
  },

  /** Fires one timer, or returns the milliseconds until the next. */
  turn(): number {
    for (const reason of unhandledReasons()) eventLoop.crash(reason);
    const waiting = [...pending];
    if (!waiting.some((timer) => timer.referenced)) {
      if (eventLoop.onIdle()) return 0;
      if (!mainSettled) host("stderr", "A top-level await never settled.\n");
      host("exit", mainSettled ? (process.exitCode ?? 0) : 13);
      return 0;
    }
    const next = waiting.reduce((first, timer) => (timer.dueMs < first.dueMs ? timer : first));
    const waitMs = next.dueMs - Date.now();
    if (waitMs > 0) return waitMs;
    if (next.repeats) next.dueMs = Date.now() + next.delayMs;
    else pending.delete(next);
    guarded(next.fire);
    return 0;
  },
};

export function guarded(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    eventLoop.crash(error);
  }
}
