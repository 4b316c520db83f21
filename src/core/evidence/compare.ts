import type { Names } from "./check.js";
import type { Expectations } from "./expectations.js";
import { isMeantBy, namesOf, titleOf } from "./test-names.js";

export interface TestResult {
  /** With its file and suites, as far as the runner gives them. "" for a test that was only counted. */
  name: string;
  /** `broke` is a failure that is no test, such as a file that does not load. Once mended, it leaves no pass. */
  outcome: "passed" | "failed" | "skipped" | "broke";
}

const hasPassed = ({ outcome }: TestResult): boolean => outcome === "passed";
const hasRun = ({ outcome }: TestResult): boolean => outcome === "passed" || outcome === "failed";
export const isFailure = ({ outcome }: TestResult): boolean => outcome === "failed" || outcome === "broke";
export const shownName = ({ name }: TestResult): string => name || "(unnamed)";

/** Pairs off the tests that have the same key, and gives what is left of each list. Tests can share a name. */
function unpaired(
  a: TestResult[],
  b: TestResult[],
  keyOf: (name: string) => string,
): [TestResult[], TestResult[]] {
  const without = (tests: TestResult[], others: TestResult[]): TestResult[] => {
    const left = new Map<string, number>();
    for (const { name } of others) left.set(keyOf(name), (left.get(keyOf(name)) ?? 0) + 1);
    return tests.filter(({ name }) => {
      const count = left.get(keyOf(name)) ?? 0;
      left.set(keyOf(name), count - 1);
      return count <= 0;
    });
  };
  return [without(a, b), without(b, a)];
}

/** Those of `wanted` that are not among `found`, by name, or by title for a test that moved. */
function absent(wanted: TestResult[], found: TestResult[]): TestResult[] {
  const [missing, spare] = unpaired(...unpaired(wanted, found, (name) => name), titleOf);
  // A test that was only counted may be any test.
  const isNamed = ({ name }: TestResult): boolean => name !== "";
  const spareNamed = spare.filter(isNamed).length;
  return [
    ...missing.filter(isNamed).slice(spare.length - spareNamed),
    ...missing.filter((test) => !isNamed(test)).slice(spareNamed),
  ];
}

/** Tests that ran before and are now missing or skipped. Removing a failing test does not fix it. */
export function lostTests(before: TestResult[], now: TestResult[]): TestResult[] {
  const skipped = new Set(now.filter(({ outcome }) => outcome === "skipped").map(({ name }) => name));
  const running = new Set(now.filter(hasRun).map(({ name }) => name));
  // A test that is still in its place, skipped, has not moved to wherever its title turns up.
  const isSkipped = ({ name }: TestResult): boolean => name !== "" && skipped.has(name) && !running.has(name);
  const ran = before.filter(hasRun);
  return [
    ...ran.filter(isSkipped),
    ...absent(
      ran.filter((test) => !isSkipped(test)),
      now.filter(hasRun),
    ),
  ];
}

export function addedTests(before: TestResult[], now: TestResult[]): TestResult[] {
  return absent(now.filter(hasPassed), before.filter(hasRun));
}

/** The failures of one run that a later run no longer has. */
export function fixedTests(before: TestResult[], now: TestResult[]): TestResult[] {
  return absent(
    before.filter(isFailure),
    now.filter(({ outcome }) => outcome !== "passed"),
  );
}

/** The first of two runs of the same files, without the names that the second does not have. */
export function sharedTests(first: TestResult[], second: TestResult[]): TestResult[] {
  const steady = new Set(second.map(({ name }) => name));
  return first.map((test) => (steady.has(test.name) ? test : { ...test, name: "" }));
}

/**
 * The base's tests that the change shows as passing, but that do not pass on its code as the base
 * wrote them (`original`). A lost test is reported as lost, and one that still fails as failing.
 */
export function outdatedTests(
  runs: Record<"before" | "now" | "original" | "lost", TestResult[]>,
): TestResult[] {
  const { before, now, original, lost } = runs;
  const exactly = (name: string): string => name;
  const stillFailing = now.filter(({ outcome }) => outcome === "failed");
  const [claimed] = unpaired(before.filter(hasRun), [...lost, ...stillFailing], exactly);
  const notPassing = absent(claimed, original.filter(hasPassed));
  // Where passes are only counted, the failures still have names.
  const [failures] = unpaired(original.filter(isFailure), [...notPassing, ...now.filter(isFailure)], exactly);
  return notPassing.map((test) => (test.name === "" ? (failures.shift() ?? test) : test));
}

/** The names that must pass and do not. Where passes are only counted, a failure that is gone has passed. */
export function notGreen(mustPass: string[], before: TestResult[], now: TestResult[]): string[] {
  const hasUnnamedPasses = now.some((test) => hasPassed(test) && test.name === "");
  return mustPass.filter((given) => {
    const meant = (tests: TestResult[]): TestResult[] => tests.filter(({ name }) => isMeantBy(given, name));
    const found = meant(now);
    if (found.length > 0) return found.some(isFailure) || !found.some(hasPassed);
    return !(hasUnnamedPasses && meant(before).some(isFailure));
  });
}

const maxReasons = 5;

/** Leaves out the tests that the plan named as changing, and groups the rest by the worker's reason. */
export function unexpected(
  tests: TestResult[],
  { changing, reasons }: Pick<Expectations, "changing" | "reasons">,
): { tests: Names; reason: string | null }[] {
  const groups = new Map<string | null, string[]>();
  for (const test of tests) {
    if (changing.some((given) => isMeantBy(given, test.name))) continue;
    const given =
      reasons.findLast((other) => isMeantBy(other.test, shownName(test))) ??
      reasons.find((other) => other.test === "*");
    const said = given?.reason.trim() || null;
    // Past the bound, tests join the last reason's group, so that a report stays short.
    const isRoom = said === null || groups.has(said) || groups.size < maxReasons;
    const reason = isRoom ? said : ([...groups.keys()].findLast((key) => key !== null) ?? said);
    const names = groups.get(reason) ?? [];
    names.push(shownName(test));
    groups.set(reason, names);
  }
  return [...groups].map(([reason, names]) => ({ tests: namesOf(names), reason }));
}
