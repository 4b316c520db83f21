import type { Run } from "../../core/evidence/check.js";

export type Tally = NonNullable<Run["tests"]>;

export const noTests: Tally = { passed: 0, skipped: 0, failed: [] };
export const onePassed: Tally = { ...noTests, passed: 1 };
export const oneSkipped: Tally = { ...noTests, skipped: 1 };

export function oneFailed(...path: string[]): Tally {
  return { ...noTests, failed: [path.filter(Boolean).join(" > ")] };
}

export function sum(tallies: Tally[]): Tally {
  return {
    passed: tallies.reduce((count, tally) => count + tally.passed, 0),
    skipped: tallies.reduce((count, tally) => count + tally.skipped, 0),
    failed: tallies.flatMap((tally) => tally.failed),
  };
}

/** Node reports a file that defines no test as one passing test, named for the file. */
export function namesFile(name: string): boolean {
  return /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/.test(name);
}
