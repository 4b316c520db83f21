import { describe, expect, it } from "vitest";
import type { Shortfall } from "../../src/core/evidence/check.js";
import {
  lostTests,
  notGreen,
  outdatedTests,
  type TestResult,
  unexpected,
} from "../../src/core/evidence/compare.js";
import { mergeExpectations, noExpectations } from "../../src/core/evidence/expectations.js";
import { isMeantBy } from "../../src/core/evidence/test-names.js";
import { failedChecks, notShown } from "../../src/core/evidence/verdict.js";
import { say } from "../../src/text/sentence.js";
import { report, testRun } from "./samples.js";

const outcomes = { "+": "passed", "-": "failed", "~": "skipped", "!": "broke" } as const;
/** "+a, -b" is a run in which a passes and b fails. A sign alone is a test that was only counted. */
const run = (text: string): TestResult[] =>
  text
    .split(", ")
    .filter(Boolean)
    .map((test) => ({ outcome: outcomes[test[0] as keyof typeof outcomes], name: test.slice(1) }));
const names = (tests: TestResult[]) => tests.map(({ name }) => name);

describe("comparing runs", () => {
  it.each([
    ["a missing test", "+a, +b", "+b, +c", ["a"]],
    ["a skipped test", "+a", "~a", ["a"]],
    ["a failing test that was removed", "-a, +b", "+b", ["a"]],
    ["one of two tests with one name", "+a, +a", "+a", ["a"]],
    ["a skipped test whose title turns up elsewhere", "+x > a", "~x > a, +y > a", ["x > a"]],
    ["a test whose title another old test has", "+x > a, +y > a", "+y > a", ["x > a"]],
    ["fewer counted tests", "+, +, +", "+, +", [""]],
    ["nothing when a test moves", "+x > a", "+y > a", []],
    ["nothing when a file loads again", "!a.test.js", "+a", []],
    ["nothing when a test stays skipped", "~a", "~a", []],
    ["nothing when a named failure becomes a counted pass", "-a, +", "+, +", []],
  ])("finds lost: %s", (_, before, now, lost) => {
    expect(names(lostTests(run(before), run(now)))).toEqual(lost);
  });

  it.each([
    ["a weakened test", "+a, +b", "+a, +b", "-a, +b", ["a"]],
    ["a failing test that was gutted", "-a", "+a", "-a", ["a"]],
    ["every test of a file that no longer loads", "+a, +b", "+a, +b", "!x.js", ["a", "b"]],
    ["a failure among counted passes, by its name", "+, +", "+, +", "-a, +", ["a"]],
    ["nothing for a test that still fails", "-a, +b", "-a, +b", "-a, +b", []],
  ])("finds outdated: %s", (_, before, now, original, outdated) => {
    const runs = { before: run(before), now: run(now), original: run(original), lost: [] };
    expect(names(outdatedTests(runs))).toEqual(outdated);
  });

  it.each([
    ["+a", []],
    ["-a", ["a"]],
    ["~a", ["a"]],
    ["+b", ["a"]],
    ["+a > one, -a > two", ["a"]],
    ["+", []],
  ])("holds a test that must pass against %s", (now, red) => {
    expect(notGreen(["a"], run("-a"), run(now))).toEqual(red);
  });

  it.each([
    ["evicts the oldest", "a.test.js > cache > evicts the oldest", true],
    ["cache", "a.test.js > cache > evicts the oldest", true],
    ["tests/test_a.py::TestK::test_p", "tests.test_a.TestK > test_p[1]", true],
    ["SumTest.adds", "ex.SumTest > adds()", true],
    ["TestT/b", "ex/g > TestT > b", true],
    ["evicts", "cache > evicts the oldest", false],
    ["", "a", false],
  ])("takes %j to mean %j: %s", (given, name, meant) => {
    expect(isMeantBy(given, name)).toBe(meant);
  });

  it("leaves out what the plan named, and keeps unexplained tests apart from explained ones", () => {
    const expectations = mergeExpectations([
      { ...noExpectations, changing: ["a"], reasons: [{ test: "b", reason: "Old." }] },
      {
        ...noExpectations,
        reasons: [
          { test: "b", reason: "Gone." },
          { test: "c", reason: " " },
        ],
      },
    ]);
    expect(unexpected(run("+a, +b, +c"), expectations)).toEqual([
      { tests: { count: 1, first: ["b"] }, reason: "Gone." },
      { tests: { count: 1, first: ["c"] }, reason: null },
    ]);
  });
});

describe("a report", () => {
  const tests = { count: 1, first: ["adds"] };
  const command = "npm test";
  it.each<[Shortfall, boolean]>([
    [{ kind: "lost", command, tests, reason: null }, true],
    [{ kind: "lost", command, tests, reason: "Gone." }, false],
    [{ kind: "outdated", command, tests, reason: null }, false],
    [{ kind: "notGreen", tests }, true],
    [{ kind: "notReproduced", tests, reason: null }, true],
    [{ kind: "uncompared", paths: tests }, false],
    [{ kind: "installAltered", paths: tests }, false],
  ])("lists %j once, and sends it back: %s", (shortfall, sendsBack) => {
    const found = { ...report([testRun()]), shortfalls: [shortfall] };
    expect(failedChecks(found, { byTester: false })).toHaveLength(Number(sendsBack));
    expect(notShown(found).map((text) => say(text))).toEqual([expect.stringContaining("adds")]);
  });

  it.each([
    testRun(["old"], { onBase: { exitCode: 1, failed: ["old"] } }),
    testRun([], { kind: "operator", tests: null, exitCode: 2, onBase: { exitCode: 3, failed: [] } }),
    testRun([], { tests: null, exitCode: null, onBase: { exitCode: null, failed: [] } }),
  ])("neither sends back nor passes a check that fails on the base too", (failing) => {
    expect(failedChecks(report([failing]), { byTester: false })).toEqual([]);
    expect(notShown(report([failing]))).toHaveLength(1);
  });

  it("leaves nothing unshown when tests pass and a linter succeeds", () => {
    expect(notShown(report([testRun(), testRun([], { kind: "operator", tests: null })]))).toEqual([]);
  });
});
