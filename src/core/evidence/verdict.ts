import { sentence, type Text } from "../../text/sentence.js";
import type { Problem } from "../step/review.js";
import type { CheckReport, Run, Shortfall } from "./check.js";
import { citationProblem } from "./citation.js";
import { namesOf } from "./test-names.js";

/** What a run shows. Only the control plane's own runs come here; a model's word is no evidence. */
export type RunVerdict =
  | { kind: "passed" }
  /** A command that gave no test counts, judged by its exit status. */
  | { kind: "uncounted" }
  /** It fails, but in no way that the untouched base does not. */
  | { kind: "failingAlready" }
  | { kind: "testsFailed"; names: string[] }
  | { kind: "broken"; problem: Text };

export function runVerdict({ kind, exitCode, tests, onBase }: Run): RunVerdict {
  if (exitCode === null) {
    return onBase?.exitCode === null
      ? { kind: "failingAlready" }
      : { kind: "broken", problem: sentence("rules.stoppedAtLimit") };
  }
  const counted = tests !== null && tests.passed + tests.failed.length > 0;
  if (counted && tests.failed.length > 0) {
    const names = beyond(tests.failed, onBase?.failed ?? []);
    // A plan's own run with nothing green in it proves nothing, whatever the base did.
    if (names.length === 0 && (kind === "operator" || tests.passed > 0)) return { kind: "failingAlready" };
    return { kind: "testsFailed", names: names.length > 0 ? names : tests.failed };
  }
  if (exitCode !== 0) {
    // Failing tests on the base do not excuse a failure that is no test's.
    const failsOnBase = onBase !== null && onBase.exitCode !== 0 && onBase.failed.length === 0;
    return failsOnBase
      ? { kind: "failingAlready" }
      : { kind: "broken", problem: sentence("rules.exited", { exitCode }) };
  }
  if (counted) return { kind: "passed" };
  const neverHadTests = onBase?.passed === 0 && onBase.failed.length === 0;
  if (kind === "tests" || (kind === "operator" && tests !== null && !neverHadTests)) {
    return { kind: "broken", problem: sentence("rules.noTestsCounted") };
  }
  return { kind: "uncounted" };
}

/** What people know a run by. */
export function labelOf({ command, part }: Run): string {
  return part ?? command;
}

/** Tests in different files can share a name, so each failure of the base excuses only one. */
function beyond(failed: string[], known: string[]): string[] {
  const excuses = new Map<string, number>();
  for (const name of known) excuses.set(name, (excuses.get(name) ?? 0) + 1);
  return failed.filter((name) => {
    const left = excuses.get(name) ?? 0;
    excuses.set(name, left - 1);
    return left <= 0;
  });
}

export function hasFailingTests(report: CheckReport): boolean {
  return report.runs.some((run) => runVerdict(run).kind === "testsFailed");
}

function shortfallText(shortfall: Shortfall): Text {
  switch (shortfall.kind) {
    case "lost":
      return sentence("rules.lost", { ...shortfall.tests, reason: shortfall.reason ?? "" });
    case "outdated":
      return shortfall.tests.count === 0
        ? sentence("rules.outdatedCommand")
        : sentence("rules.outdated", { ...shortfall.tests, reason: shortfall.reason ?? "" });
    case "notGreen":
      return sentence("rules.notGreen", shortfall.tests);
    case "notReproduced":
      return shortfall.tests.count === 0
        ? sentence("rules.noTestOfFix")
        : sentence("rules.notReproduced", { ...shortfall.tests, reason: shortfall.reason ?? "" });
    case "uncompared":
      return sentence("rules.uncompared", shortfall.paths);
    case "installAltered":
      return sentence("rules.installAltered", shortfall.paths);
  }
}

/** What a worker can mend or explain goes back to it. The rest is for a person to weigh. */
function sendsBack(shortfall: Shortfall, byTester: boolean): boolean {
  switch (shortfall.kind) {
    case "lost":
      return shortfall.reason === null;
    case "notGreen":
      return !byTester;
    case "notReproduced":
      return !byTester && shortfall.tests.count > 0 && shortfall.reason === null;
    case "outdated":
    case "uncompared":
    case "installAltered":
      return false;
  }
}

/**
 * Every failed check. For a tester a failing test is a bug found, and sending the work back for it
 * would teach the tester to weaken the test; the gate still needs that test to pass.
 */
export function failedChecks(report: CheckReport, { byTester }: { byTester: boolean }): Problem[] {
  const finding = (location: string, problem: Text): Problem[] => [
    { severity: "high", location, problem, suggestion: "" },
  ];
  const files = report.files.flatMap(({ path, problem }) => (problem === null ? [] : finding(path, problem)));
  const runs = report.runs.flatMap((run) => {
    const verdict = runVerdict(run);
    if (verdict.kind === "broken") return finding(labelOf(run), verdict.problem);
    if (verdict.kind !== "testsFailed" || byTester) return [];
    const { names } = verdict;
    return finding(
      labelOf(run),
      sentence("rules.testsFailed", { count: names.length, names: names.slice(0, 5) }),
    );
  });
  const shortfalls = (report.shortfalls ?? [])
    .filter((shortfall) => sendsBack(shortfall, byTester))
    .flatMap((shortfall) =>
      finding("command" in shortfall ? shortfall.command : "tests", shortfallText(shortfall)),
    );
  const citations = (report.citations ?? []).flatMap((citation) => {
    const problem = citationProblem(citation);
    return problem === null ? [] : finding(citation.path, problem);
  });
  return [...files, ...runs, ...shortfalls, ...citations];
}

/** What no run sends back, and a reviewer or a person should know. */
export function reservations(report: CheckReport): Text[] {
  const failingAlready = report.runs
    .filter((run) => runVerdict(run).kind === "failingAlready")
    .map((run) => {
      const { tests } = run;
      const problem = tests?.failed.length
        ? sentence("rules.failingAlready", namesOf(tests.failed))
        : sentence("rules.failingUncounted");
      return sentence("rules.failedAt", { location: labelOf(run), problem });
    });
  const shortfalls = (report.shortfalls ?? [])
    .filter((shortfall) => !sendsBack(shortfall, false))
    .map((shortfall) => {
      const problem = shortfallText(shortfall);
      return "command" in shortfall
        ? sentence("rules.failedAt", { location: shortfall.command, problem })
        : problem;
    });
  const uncomputed = (report.figures?.scripts ?? [])
    .filter(({ ignoresData }) => ignoresData)
    .map(({ path }) => sentence("recomputing.ignoresData", { path }));
  return [...shortfalls, ...failingAlready, ...uncomputed];
}

/** All that keeps a report from being a plain pass, with the failed checks that a person may have overruled. */
export function notShown(report: CheckReport): Text[] {
  const failed = failedChecks(report, { byTester: false }).map(({ location, problem }) =>
    sentence("rules.failedAt", { location, problem }),
  );
  return [...failed, ...reservations(report)];
}
