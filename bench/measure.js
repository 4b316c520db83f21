import { setTimeout as sleep } from "node:timers/promises";

const stalledAfterMs = 180_000;

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, i) => i);
/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @type {(values: number[], fraction: number) => number} */
export const percentile = (values, fraction) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
/** @param {number[]} values */
export const median = (values) => percentile(values, 0.5);
/** @param {import("../src/models/model.js").Usage} usage */
export const promptTokens = (usage) => usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;

/**
 * Starts `action` on a fixed timetable, whether or not the last one has finished.
 * @param {number} perSecond
 * @param {number} count
 * @param {(i: number) => unknown} action
 */
export async function atRate(perSecond, count, action) {
  const startMs = performance.now();
  const started = [];
  for (const i of range(count)) {
    await sleep(Math.max(0, startMs + (i * 1000) / perSecond - performance.now()));
    started.push(action(i));
  }
  await Promise.all(started);
}

/**
 * @template T
 * @param {() => T | undefined} find
 * @param {() => string} describe For the error, if nothing is ever found.
 */
export async function until(find, describe) {
  const deadlineMs = Date.now() + stalledAfterMs;
  while (Date.now() < deadlineMs) {
    const found = find();
    if (found) return found;
    await sleep(20);
  }
  throw new Error(`The benchmark stalled:\n${describe()}`);
}
