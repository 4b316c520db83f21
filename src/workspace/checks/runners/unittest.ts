import type { TestResult } from "../../../core/evidence/compare.js";
import { filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^Ran (\d+) tests? in [\d.]+s\n\n(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?/gm;
const failure = /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?:(\S+) \(([^)\n]*)\)|(.*))/gm;
/** With `-v`. A test's docstring comes on a line of its own, and its prints come before its verdict. */
const started = /^(\w+) \(([\w.]+)\)(?:\n.*?)? \.\.\. (skipped|expected failure)?/gm;
const notATest = /^(?:setUp|tearDown)(?:Class|Module)$|^unittest\.loader\./;

/** Python's unittest. The numbers are those of its closing summary, which a test's own prints cannot split. */
export function unittestRuns(output: string): Results[] {
  return runsIn(output, summary).map(({ body, end: [, ran, verdict, details = ""] }) => {
    const listed = [...body.matchAll(started)].map(([, method = "", place = "", skipped]) =>
      named(skipped ? "skipped" : "passed", method, place),
    );
    const failures = [...body.matchAll(failure)].map(([, method, place = "", other = ""]) =>
      named("failed", method ?? other, place),
    );
    if (verdict === "FAILED" && failures.length === 0) failures.push(result("broke", `unittest: ${details}`));
    // A test is listed again for each of its subtests that fails, and its last mention stands.
    const tests = [...new Map([...listed, ...failures].map((test) => [test.name, test])).values()];
    const counted = (label: string): number => Number(new RegExp(`${label}=(\\d+)`).exec(details)?.[1] ?? 0);
    const skipped = counted("skipped") + counted("expected failures");
    // A module that does not load is among the tests that ran, and a failed set-up is not.
    const notPassed = tests.filter(
      ({ outcome, name }) =>
        outcome === "failed" || (outcome === "broke" && name.startsWith("unittest.loader.")),
    );
    return filledTo(tests, { passed: Number(ran) - skipped - notPassed.length, skipped });
  });
}

/** From Python 3.11, the place ends with the method's name too. */
function named(outcome: TestResult["outcome"], method: string, place: string): TestResult {
  const group = place.endsWith(`.${method}`) ? place.slice(0, -method.length - 1) : place;
  const isTest = !notATest.test(method) && !notATest.test(place);
  return result(isTest || outcome === "skipped" ? outcome : "broke", group, method);
}
