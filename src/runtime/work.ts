import type { IndexChange } from "../store/store.js";

/** Each lane has its own concurrency, so that slow models never keep a click waiting. */
export const lanes = ["inbox", "slack", "model", "workspace", "upkeep"] as const;
export type Lane = (typeof lanes)[number];

export function dueIndex(lane: Lane): string {
  return `due/${lane}`;
}

/** Makes work due at a time, or with null no longer due. An id is `<kind>/<subject>`. */
export function due(lane: Lane, id: string, atMs: number | null): IndexChange {
  return { index: dueIndex(lane), member: id, score: atMs };
}

/**
 * Does one piece of due work. The entry stays in its index until the handler's own commit moves or
 * removes it, so work survives a crash and may run twice. The signal means that the process is stopping.
 */
export type Handler = (subject: string, stopping: AbortSignal) => Promise<void>;

/** By the kind that an id starts with. */
export type Handlers = Record<string, Handler>;

export interface Scheduler {
  start(handlers: Handlers): Promise<void>;
  /** Told of each commit's index changes, so that new work starts without waiting for a poll. */
  notice(changes: IndexChange[]): void;
  /** Takes no new work, signals what is running, and waits a bounded time for it. */
  stop(): Promise<void>;
}
