import { setTimeout as sleep } from "node:timers/promises";
import type { RecordedRequest } from "#tiller/playground/vendors/call.js";

const stalledAfterMs = 600_000;

export const range = (length: number): number[] => Array.from({ length }, (_, i) => i);
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** A token that the vendor read from its cache counts like any other. */
export function promptTokens({ usage }: RecordedRequest): number {
  return usage ? usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens : 0;
}

/** `describe` is for the error, if nothing is ever found. */
export async function until<T>(find: () => T | false | undefined, describe: () => string): Promise<T> {
  const deadlineMs = Date.now() + stalledAfterMs;
  while (Date.now() < deadlineMs) {
    const found = find();
    if (found) return found;
    await sleep(20);
  }
  throw new Error(`The benchmark stalled:\n${describe()}`);
}
