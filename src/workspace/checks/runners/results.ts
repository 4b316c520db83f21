import type { TestResult } from "../../../core/evidence/compare.js";

type Outcome = TestResult["outcome"];

/** The tests of one run of a runner. */
export type Results = TestResult[];

export function result(outcome: Outcome, ...path: string[]): TestResult {
  return { outcome, name: path.filter(Boolean).join(" > ") };
}

/** Adds tests without names, until there are as many of each outcome as the runner's summary gives. */
export function filledTo(named: Results, counts: Partial<Record<Outcome, number>>): Results {
  const unnamed = (["passed", "failed", "skipped"] as const).flatMap((outcome) => {
    const missing = (counts[outcome] ?? 0) - named.filter((test) => test.outcome === outcome).length;
    // The number is the word of the code under test, so it must not decide how much memory is used.
    return Array<TestResult>(Math.min(Math.max(missing, 0), 1_000_000)).fill(result(outcome));
  });
  return [...named, ...unnamed];
}

/** The sum of the numbers that stand before these words, as in "3 passed, 1 todo". */
export function countOf(summary: string, ...labels: string[]): number {
  const counts = labels.map((label) => Number(new RegExp(`(\\d+) ${label}\\b`).exec(summary)?.[1] ?? 0));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** Cuts an output into the runs that it holds, each of which ends with a summary. */
export function runsIn(output: string, summary: RegExp): { body: string; end: RegExpExecArray }[] {
  let start = 0;
  return [...output.matchAll(summary)].map((end) => {
    const body = output.slice(start, end.index);
    start = end.index + end[0].length;
    return { body, end };
  });
}

/** Node reports a file that defines no test, or does not load, as one test that is named for the file. */
export function namesFile(name: string): boolean {
  return /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/.test(name);
}
