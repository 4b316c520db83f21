import { countOf, filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^ +Test Files {2}.*\n +Tests {2}(.*)/gm;
const sectionOrFailure =
  /^⎯+ (Failed Suites|Failed Tests|Unhandled Errors) |^ FAIL {2}(?:\|.*?\| )?(.*?)(?: \[ .* \])?$/gm;
/** As the verbose reporter prints a test. The default one names a pass only if it is slow or beside a failure. */
const verbosePass = /^ ✓ (?:\|.*?\| )?(\S+ > .*?)(?: \d+ms)?$/gm;

/** Vitest's own output, which names every failure and counts the rest. */
export function vitestRuns(output: string): Results[] {
  return runsIn(output, summary).map(({ body, end: [, tests = ""] }) => {
    const named = [...body.matchAll(verbosePass)].map(([, name = ""]) => result("passed", name));
    let section: string | undefined;
    for (const [, heading, name] of body.matchAll(sectionOrFailure)) {
      section = heading ?? section;
      if (heading === "Unhandled Errors") named.push(result("broke", heading));
      else if (name && section) named.push(result(section === "Failed Tests" ? "failed" : "broke", name));
    }
    return filledTo(named, {
      passed: countOf(tests, "passed"),
      failed: countOf(tests, "failed"),
      skipped: countOf(tests, "skipped", "todo"),
    });
  });
}
