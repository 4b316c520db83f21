import type { Tally } from "./tally.js";

const summary = /^Test Suites: +(.*)total\r?\nTests: +(.*)total/gm;
const fileOrFailure = /^ ?(PASS|FAIL) +(.*?)(?: \([\d.]+ m?s.*\))?$|^ {2}● (.*)/gm;

/** A tally for each run of Jest, which writes neither TAP nor JUnit XML without a further package. */
export function jestTallies(output: string): Tally[] {
  let start = 0;
  return [...output.matchAll(summary)].map(({ 1: suites = "", 2: tests = "", index }) => {
    const counted = (label: string): number => Number(new RegExp(`(\\d+) ${label}`).exec(tests)?.[1] ?? 0);
    const failed = failuresIn(output.slice(start, index));
    start = index;
    // Two tests can share a name, and a long output loses its middle.
    if (failed.length < Math.max(counted("failed"), Number(suites.includes("failed"))))
      failed.push(`jest: ${counted("failed")} tests failed`);
    return { passed: counted("passed"), skipped: counted("skipped") + counted("todo"), failed };
  });
}

/** Jest lists each failure again at the end of a long run. */
function failuresIn(output: string): string[] {
  const names = new Set<string>();
  let failedFile: string | undefined;
  for (const [, verdict, file, title] of output.matchAll(fileOrFailure)) {
    if (verdict) failedFile = verdict === "FAIL" ? file : undefined;
    else if (failedFile && title && title !== "Console")
      names.add(`${failedFile} > ${title.replaceAll(" › ", " > ")}`);
  }
  return [...names];
}
