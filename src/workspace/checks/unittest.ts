import type { Tally } from "./tally.js";

const summary = /^Ran (\d+) tests? in [\d.]+s\r?\n\r?\n(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?/gm;
const failure = /^={70}\r?\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \([^)\n]*\)|.*)/gm;

/** A tally for each run of Python's unittest. It reads the closing summary, which a test's own prints cannot split. */
export function unittestTallies(output: string): Tally[] {
  let start = 0;
  return [...output.matchAll(summary)].map(({ 1: ran, 2: verdict, 3: details = "", index }) => {
    // A test is listed once for each of its subtests that fails.
    const failed = [
      ...new Set([...output.slice(start, index).matchAll(failure)].map(([, name = ""]) => name)),
    ];
    start = index;
    if (verdict === "FAILED" && failed.length === 0) failed.push(`unittest: ${details}`);
    const counted = (label: string): number => Number(new RegExp(`${label}=(\\d+)`).exec(details)?.[1] ?? 0);
    const skipped = counted("skipped") + counted("expected failures");
    // A failed set-up of a class or module is not among the tests that ran.
    const failedTests = failed.filter((name) => !/^(?:setUp|tearDown)(?:Class|Module) /.test(name)).length;
    return { passed: Math.max(0, Number(ran) - skipped - failedTests), skipped, failed };
  });
}
