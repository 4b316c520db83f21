import { countOf, filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^ {2}\d+ passing \(\d+\w+\)\n(?: {2}\d+ pending\n)?(?: {2}\d+ failing\n)?/gm;
const listedLine = /^((?: {2})+)(?:([✔✓√]|-|\d+\)) )?(\S.*?)(?: \(\d+ms\))?$/gm;
/** After the summary, each failure has its suites and its title, each on a line that is indented further. */
const explained = /^ {2}(\d+)\) ((?:.*\n {7,})*?.*):\n\n? {5,6}\S/gm;
const notATest = /^"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/;

/** Mocha's own output. Its default reporter names every test, and its others name the failures. */
export function mochaRuns(output: string): Results[] {
  const runs = runsIn(output, summary);
  return runs.map(({ body, end }, at) => {
    const counts = end[0];
    const after = output.slice(end.index + counts.length, runs[at + 1]?.end.index);
    const failures = [...after.matchAll(explained)]
      .slice(0, countOf(counts, "failing"))
      .map(([, , lines = ""]) => {
        const path = lines.split("\n").map((line) => line.trim());
        return result(notATest.test(path.at(-1) ?? "") ? "broke" : "failed", ...path);
      });
    return filledTo([...listed(body, countOf(counts, "pending") > 0), ...failures], {
      passed: countOf(counts, "passing"),
      skipped: countOf(counts, "pending"),
      failed: countOf(counts, "failing") - failures.filter(({ outcome }) => outcome === "broke").length,
    });
  });
}

/** A test's suites are the last unmarked lines above it that are indented less. */
function listed(body: string, anyPending: boolean): Results {
  const results: Results = [];
  const suites: string[] = [];
  for (const [, indent = "", mark, title = ""] of body.matchAll(listedLine)) {
    const depth = indent.length / 2 - 1;
    if (mark === undefined) suites[depth] = title;
    else if (mark === "-" ? anyPending : !mark.endsWith(")"))
      results.push(result(mark === "-" ? "skipped" : "passed", ...suites.slice(0, depth), title));
  }
  return results;
}
