import { countOf, filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^(?:=+ )?((?:\d+ [a-z ]+(?:, )?)+|no tests ran) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/gm;
const shortSummary = /^(PASSED|FAILED|ERROR) (\S+?)\.py((?:::.*?)?)(?: - .*)?$/gm;
const verboseLine = /^(\S+?)\.py(::.*?) PASSED\b/gm;

/** Pytest's own output, which names the failures, and with `-v` the passes. */
export function pytestRuns(output: string): Results[] {
  return runsIn(output, summary)
    .filter(({ end: [, counts = ""] }) => /passed|failed|skipped|error|deselected|no tests ran/.test(counts))
    .map(({ body, end: [, counts = ""] }) => {
      const lines = [
        ...[...body.matchAll(verboseLine)].map(([, file, test]) => ["PASSED", file, test]),
        ...[...body.matchAll(shortSummary)].map((match) => match.slice(1)),
      ];
      const named = lines.map(([word, file = "", test = ""]) => {
        // Named as in pytest's JUnit report, so that runs compare whichever of the two was read.
        const path = [file.replaceAll("/", "."), ...test.split("::").slice(1)];
        if (path.length === 1) return result("broke", ...path);
        return result(
          word === "PASSED" ? "passed" : "failed",
          path.slice(0, -1).join("."),
          ...path.slice(-1),
        );
      });
      const distinct = [...new Map(named.map((test) => [test.name, test])).values()];
      return filledTo(distinct, {
        passed: countOf(counts, "passed", "xpassed"),
        failed: countOf(counts, "failed"),
        skipped: countOf(counts, "skipped", "xfailed"),
      });
    });
}
