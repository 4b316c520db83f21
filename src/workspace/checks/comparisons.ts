import type { Shortfall } from "../../core/evidence/check.js";
import {
  addedTests,
  fixedTests,
  lostTests,
  notGreen,
  outdatedTests,
  sharedTests,
  type TestResult,
  unexpected,
} from "../../core/evidence/compare.js";
import type { Expectations } from "../../core/evidence/expectations.js";
import { namesOf } from "../../core/evidence/test-names.js";
import type { FreshRun } from "../copies/copies.js";
import type { FileSet } from "../file-set.js";
import { isTest } from "../paths.js";
import { alteredInstalls } from "./install.js";
import { hasFailed, type Observed, type Observer } from "./observer.js";
import { originals, withoutFix } from "./originals.js";

/** A command's run on the change, and on the base if there is one. */
export interface Pair {
  /** What people know the command by. */
  label: string;
  run: FreshRun;
  now: Observed;
  onBase: Observed | null;
}

export interface Comparing {
  observer: Observer;
  /** The change, without its documents. */
  code: FileSet;
  expectations: Expectations;
  signal: AbortSignal;
}

const resultsOf = (observed: Observed | null): TestResult[] => observed?.tests?.results ?? [];

/** What these runs leave unproven. `sound` are those that do not fail in a new way, and are worth more runs. */
export async function shortfallsOf(comparing: Comparing, all: Pair[], sound: Pair[]): Promise<Shortfall[]> {
  const shortfalls: Shortfall[] = [];
  const anyCounted = all.some(({ onBase }) => resultsOf(onBase).length > 0);
  for (const pair of sound) {
    const lost = await lostIn(comparing, pair);
    shortfalls.push(
      ...unexpected(lost, comparing.expectations).map((group) => ({
        kind: "lost" as const,
        command: pair.label,
        ...group,
      })),
    );
    shortfalls.push(...(await outdatedIn(comparing, pair, { lost, anyCounted })));
  }

  const red = notGreen(
    comparing.expectations.mustPass,
    all.flatMap(({ onBase }) => resultsOf(onBase)),
    all.flatMap(({ now }) => resultsOf(now)),
  );
  if (red.length > 0) shortfalls.push({ kind: "notGreen", tests: namesOf(red) });
  if (sound.length === all.length) shortfalls.push(...(await unreproduced(comparing, all)));

  const { code } = comparing;
  const changedTests = code
    .entries()
    .map(({ path }) => path)
    .filter((path) => isTest(path) && code.base?.files.has(path));
  const compared = anyCounted || all.some(({ now, onBase }) => onBase?.exitCode === 0 && !now.tests);
  if (changedTests.length > 0 && !compared && comparing.expectations.changing.length === 0)
    shortfalls.push({ kind: "uncompared", paths: namesOf(changedTests) });
  const manifests = await alteredInstalls(code);
  if (manifests.length > 0) shortfalls.push({ kind: "installAltered", paths: namesOf(manifests) });
  return shortfalls;
}

async function lostIn({ observer, code, signal }: Comparing, pair: Pair): Promise<TestResult[]> {
  const [before, now] = [resultsOf(pair.onBase), resultsOf(pair.now)];
  const lost = lostTests(before, now);
  if (lost.length === 0 || addedTests(before, now).length === 0) return lost;
  // A name that holds a time or a random number differs in every run. Such tests are compared by their number.
  const again = await observer.run(
    code.only(() => false),
    pair.run,
    signal,
    pair.onBase,
  );
  if (!pair.onBase?.tests || resultsOf(again).length !== before.length) return lost;
  const steady = sharedTests(before, resultsOf(again));
  pair.onBase = { ...pair.onBase, tests: { ...pair.onBase.tests, results: steady } };
  return lostTests(steady, now);
}

async function outdatedIn(
  { observer, code, expectations, signal }: Comparing,
  { label, run, now, onBase }: Pair,
  { lost, anyCounted }: { lost: TestResult[]; anyCounted: boolean },
): Promise<Shortfall[]> {
  const counted = resultsOf(onBase).length > 0;
  // With no names, only a pass can be put in doubt. A failure is sent back or listed anyway.
  if (!onBase || (!counted && hasFailed(now))) return [];
  // A type check would trip over the tests that the plan changes, which the counted runs tell apart.
  const tests = counted || !anyCounted || expectations.changing.length === 0;
  const original = await originals(code, run.command, { tests });
  // A command that fails on the base and counts tests now, as on a new test file, has no earlier form.
  if (!original || (!counted && hasFailed(onBase) && now.tests)) return [];
  const ran = await observer.run(
    original.files,
    { ...run, overrides: original.overrides, manifests: code },
    signal,
    onBase,
  );
  const outdated = outdatedTests({
    before: resultsOf(onBase),
    now: resultsOf(now),
    original: resultsOf(ran),
    lost,
  });
  const groups = unexpected(outdated, expectations);
  // Such as a coverage threshold, or a linter after the tests, which the change took out of the script.
  const failsUnnamed = ran.exitCode !== 0 && now.exitCode === 0 && !hasFailed({ ...ran, exitCode: 0 });
  if (failsUnnamed && outdated.length === 0 && (!counted || expectations.changing.length === 0))
    groups.push({ tests: namesOf([]), reason: null });
  return groups.map((group) => ({ kind: "outdated", command: label, ...group }));
}

async function unreproduced(comparing: Comparing, pairs: Pair[]): Promise<Shortfall[]> {
  const shortfalls: Shortfall[] = [];
  for (const tree of comparing.expectations.beforeFixes) {
    // From an empty folder, there is no earlier code that could have the bug.
    if (tree === null && !comparing.code.base) continue;
    const idle = await passingWithoutFix(comparing, pairs, await comparing.code.at(tree));
    if (idle === null) continue;
    const groups = unexpected(idle, { ...comparing.expectations, changing: [] });
    for (const group of groups.length > 0 ? groups : [{ tests: namesOf([]), reason: null }])
      shortfalls.push({ kind: "notReproduced", ...group });
  }
  return shortfalls;
}

/** The new tests that pass on the code before a fix, or null once any test shows the bug. */
async function passingWithoutFix(
  { observer, code, signal }: Comparing,
  pairs: Pair[],
  before: FileSet,
): Promise<TestResult[] | null> {
  const counted = pairs.filter(({ now }) => resultsOf(now).length > 0);
  const known = pairs.flatMap(({ onBase }) => resultsOf(onBase));
  const idle = new Map<string, TestResult>();
  for (const { run, now } of counted.length > 0 ? counted : pairs) {
    const ran = await observer.run(await withoutFix(code, before, run.command), run, signal, now);
    if (fixedTests(resultsOf(ran), resultsOf(now)).length > 0 || (hasFailed(ran) && !hasFailed(now)))
      return null;
    for (const test of addedTests(known, resultsOf(ran))) idle.set(test.name, test);
  }
  return [...idle.values()];
}
