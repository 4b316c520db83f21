import { z } from "zod";
import { countOf, filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^Test Suites: +(.*)total\nTests: +(.*)total/gm;
const fileOrFailure = /^ ?(PASS|FAIL) +(?:\.\/)?(.*?)(?: \([\d.]+ m?s.*\))?$|^ {2}● (.*)/gm;

/** Jest's own output, which names only the failures. */
export function jestRuns(output: string): Results[] {
  return runsIn(output, summary).map(({ body, end: [, suites = "", tests = ""] }) => {
    const failures = failuresIn(body);
    const failed = countOf(tests, "failed");
    if (suites.includes("failed") && failed + failures.length === 0) failures.push(result("broke", "jest"));
    const skipped = countOf(tests, "skipped", "todo");
    return filledTo(failures, { passed: countOf(tests, "passed"), failed, skipped });
  });
}

/** Jest lists each failure again at the end of a long run. */
function failuresIn(output: string): Results {
  const failures: Results = [];
  let failedFile: string | undefined;
  for (const [, verdict, file, title] of output.matchAll(fileOrFailure)) {
    if (verdict) failedFile = verdict === "FAIL" ? file : undefined;
    else if (failedFile && title === "Test suite failed to run") failures.push(result("broke", failedFile));
    else if (failedFile && title && title !== "Console")
      failures.push(result("failed", failedFile, ...title.split(" › ")));
  }
  return [...new Map(failures.map((failure) => [failure.name, failure])).values()];
}

const Test = z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() });
const Report = z.object({
  testResults: z.array(z.object({ name: z.string(), status: z.string(), assertionResults: z.array(Test) })),
});

/** The report that `jest --json` writes. Vitest's JSON reporter has the same form. */
export function jsonResults(report: string): Results {
  try {
    return Report.parse(JSON.parse(report)).testResults.flatMap(({ name, status, assertionResults }) => {
      const tests = assertionResults.map((test) => {
        const outcome = test.status === "passed" || test.status === "failed" ? test.status : "skipped";
        return result(outcome, name, ...test.ancestorTitles, test.title);
      });
      const unexplained = status === "failed" && !tests.some(({ outcome }) => outcome === "failed");
      return unexplained ? [...tests, result("broke", name)] : tests;
    });
  } catch {
    return [result("broke", "The runner's report is cut short or malformed")];
  }
}
