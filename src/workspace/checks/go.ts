import { oneFailed, onePassed, oneSkipped, sum, type Tally } from "./tally.js";

const packageEnd = /^(ok {2}|FAIL)\t(\S+)/gm;
const testEnd = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/gm;

/** A tally for each package of `go test` that names a test or fails. Passes are named only with `-v`. */
export function goTallies(output: string): Tally[] {
  let start = 0;
  return [...output.matchAll(packageEnd)].flatMap(({ 1: verdict, 2: name = "", index }) => {
    const tests = [...output.slice(start, index).matchAll(testEnd)];
    start = index;
    const tallies = tests.flatMap(([, result, test = ""], at) => {
      // Subtests follow their parent, and stand for it unless it alone failed.
      const hasSubtests = tests[at + 1]?.[2]?.startsWith(`${test}/`);
      if (result !== "FAIL") return hasSubtests ? [] : result === "PASS" ? onePassed : oneSkipped;
      const explained = tests.some(([, other, inner]) => other === "FAIL" && inner?.startsWith(`${test}/`));
      return explained ? [] : oneFailed(name, test);
    });
    // A package that does not compile, or runs out of time, names no failing test.
    if (verdict === "FAIL" && sum(tallies).failed.length === 0) tallies.push(oneFailed(name));
    return tallies.length > 0 ? sum(tallies) : [];
  });
}
