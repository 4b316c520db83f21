import { result, type Results, runsIn } from "./results.js";

const packageEnd = /^(ok {2}|FAIL)\t(\S+)/gm;
const testEnd = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/gm;

/** A run for each package of `go test` that names a test or fails. Passes are named only with `-v`. */
export function goRuns(output: string): Results[] {
  return runsIn(output, packageEnd).flatMap(({ body, end: [, verdict, name = ""] }) => {
    const ends = [...body.matchAll(testEnd)];
    const results = ends.flatMap(([, word, test = ""], at) => {
      const path = [name, ...test.split("/")];
      // Subtests follow their parent, and stand for it unless it alone failed.
      const hasSubtests = ends[at + 1]?.[2]?.startsWith(`${test}/`);
      if (word !== "FAIL") return hasSubtests ? [] : result(word === "PASS" ? "passed" : "skipped", ...path);
      const explained = ends.some(([, other, inner]) => other === "FAIL" && inner?.startsWith(`${test}/`));
      return explained ? [] : result(hasSubtests ? "broke" : "failed", ...path);
    });
    // A package that does not compile, or runs out of time, names no failing test.
    if (verdict === "FAIL" && !ends.some(([, word]) => word === "FAIL")) results.push(result("broke", name));
    return results.length > 0 ? [results] : [];
  });
}
