import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withReporters, writeReporters } from "../../src/workspace/checks/reporters.js";
import { readTests } from "../../src/workspace/checks/tests.js";
import { countTests } from "../support/count-tests.js";
import { lacks, onPath } from "../support/needs.js";
import { temporaryFolder } from "../support/store.js";

function outputOf(command: string, files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), "runner-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return spawnSync("sh", ["-c", `${command} 2>&1`], {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  }).stdout;
}

const suite = `describe("outer", () => {
  it("passes", () => console.log("ok then"));
  describe("inner", () => { it("fails", () => { throw new Error("<no>\\nok 9"); }); it("passes too", () => {}); });
  it.skip("skipped", () => {});
  it.todo("planned");
});`;
const expected = { passed: 2, skipped: 2, failed: [expect.stringMatching(/outer > inner > fails$/)] };

test.each(["tap", "junit", "spec"])(
  "counts node --test's %s, where a file without tests is no pass",
  (reporter) => {
    const files = {
      "a.test.mjs": `import { describe, it } from "node:test"; ${suite}`,
      "empty.test.mjs": "",
    };
    expect(countTests(outputOf(`node --test --test-reporter=${reporter}`, files), [])).toEqual(expected);
  },
);

test.each(["default", "verbose", "tap", "tap-flat", "junit"])("counts vitest's %s", (reporter) => {
  const command = `node "${resolve("node_modules/vitest/vitest.mjs")}" run --globals --reporter=${reporter}`;
  expect(countTests(outputOf(command, { "a.test.mjs": suite }), [])).toEqual(expected);
});

test.skipIf(lacks("Python", onPath("python3"), "apt-get install python3")).each(["-v", ""])(
  "counts unittest %s",
  (flag) => {
    const source = `import unittest
class Sums(unittest.TestCase):
    def test_passes(self): print("ok")
    def test_raises(self): raise ValueError()
    @unittest.skip("later")
    def test_skipped(self): pass
    def test_parts(self):
        for n in (1, 2):
            with self.subTest(n=n): self.fail()
`;
    const tests = countTests(outputOf(`python3 -m unittest ${flag}`, { "test_sums.py": source }), []);
    expect({ ...tests, failed: tests?.failed.sort() }).toEqual({
      passed: 1,
      skipped: 1,
      failed: ["test_sums.Sums > test_parts", "test_sums.Sums > test_raises"],
    });
  },
);

test.each([
  ["1..3\nok 1 - a\n", "3 tests were planned but 1 ran"],
  ["TAP version 13\nok 1 - a\n", "The run ended before its plan line"],
  ["1..2\nok 1 - a\nBail out! no database\n", "Bail out! no database"],
  ["TAP version 13\n# Subtest: s\n    ok 1 - a\n    1..1\nnot ok 1 - s\n1..1\n", "s"],
])("an incomplete or partly failed run is a failure: %j", (output, name) => {
  expect(countTests(output, [])).toEqual({ passed: 1, skipped: 0, failed: [name], broke: [name] });
});

test("a failure in a later run of one command counts", () => {
  const output = "TAP version 13\nok 1 - a\n1..1\nTAP version 13\nnot ok 1 - b\n1..1\n";
  expect(countTests(output, [])).toEqual({ passed: 1, skipped: 0, failed: ["b"] });
});

test("a test that is reported in both the output and a file counts once", () => {
  const xml =
    '<testsuite><testcase name="a"/><testcase classname="m" name="b"><error/></testcase></testsuite>';
  expect(countTests("1..2\nok 1 a\nnot ok 2 b\n", [xml])).toEqual({ passed: 1, skipped: 0, failed: ["b"] });
  expect(countTests("", [xml])).toEqual({ passed: 1, skipped: 0, failed: ["m > b"] });
  expect(countTests("", [xml.slice(0, 31)])?.failed).toEqual([expect.stringContaining("cut short")]);
});

test("output without a report is not counted", () => {
  expect(countTests("ok  \texample/pkg\t0.1s\nAll 5 tests passed\n", ["<project/>"])).toBeNull();
});

test("counts Jest's own output, with a file that does not load", () => {
  const failures = `FAIL ./a.test.js (5.1 s)
  ● Console

    console.log
      ok then

  ● outer › inner › fails

    no

FAIL ./b.test.js
  ● Test suite failed to run
`;
  const summary = `Test Suites: 2 failed, 2 total
Tests:       1 failed, 1 skipped, 1 todo, 2 passed, 5 total
`;
  expect(countTests(`${failures}\nSummary of all failing tests\n${failures}\n${summary}`, [])).toEqual({
    passed: 2,
    skipped: 2,
    failed: ["a.test.js > outer > inner > fails", "b.test.js"],
    broke: ["b.test.js"],
  });
  expect(countTests(summary, [])?.failed).toEqual(["(unnamed)"]);
});

test("counts go test -v, with a package that does not compile", () => {
  const output = `=== RUN   TestOk
--- PASS: TestOk (0.00s)
--- SKIP: TestSkip (0.00s)
--- FAIL: TestTable (0.00s)
    --- PASS: TestTable/one (0.00s)
    --- FAIL: TestTable/two_words (0.00s)
FAIL
FAIL\texample.com/g\t0.038s
FAIL\texample.com/g/bad [build failed]
--- PASS: TestParent (0.00s)
    --- PASS: TestParent/only (0.00s)
PASS
ok  \texample.com/g/good\t0.002s
?   \texample.com/g/none\t[no test files]
FAIL
`;
  expect(countTests(output, [])).toEqual({
    passed: 3,
    skipped: 1,
    failed: ["example.com/g > TestTable > two_words", "example.com/g/bad"],
    broke: ["example.com/g/bad"],
  });
});

const namesIn = (output: string) =>
  readTests(output, [])?.results.map(({ outcome, name }) => `${outcome} ${name}`);

test("names mocha's tests, and tells a hook's failure from a test's", () => {
  const output = `
  ✔ top
  sum
a print
    ✔ adds (52ms)
    1) fails
    - later
    deep
      ✔ inner

  hooked
    2) "before all" hook for "never"


  3 passing (9ms)
  1 pending
  2 failing

  1) sum
       fails:
     Error: no
      at Context.<anonymous> (a.js:1:90)

  2) hooked
       "before all" hook for "never":
     Error: hook
`;
  expect(namesIn(output)).toEqual([
    "passed top",
    "passed sum > adds",
    "skipped sum > later",
    "passed sum > deep > inner",
    "failed sum > fails",
    'broke hooked > "before all" hook for "never"',
  ]);
});

test("names cargo's tests, and a documentation test without its line", () => {
  const output = `     Running unittests src/lib.rs (target/debug/deps/c-1f2e)
test tests::later ... ignored, slow
test tests::bad ... FAILED
test tests::panics - should panic ... ok
test result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s
   Doc-tests c
test src/lib.rs - a (line 1) ... ok
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.20s
`;
  expect(namesIn(output)).toEqual([
    "skipped src/lib.rs > tests > later",
    "failed src/lib.rs > tests > bad",
    "passed src/lib.rs > tests > panics",
    "passed src/lib.rs - a",
  ]);
});

test("a JUnit file cannot stand in for the output that the base's tests were read from", () => {
  const file = { path: "r.xml", text: '<testsuite><testcase name="a"/></testsuite>' };
  expect(readTests("", [file], "runner")?.results).toEqual([]);
  expect(readTests("", [file], "junit")?.results).toHaveLength(1);
});

test("vitest's usual command is made to write a report that names the passes", async () => {
  const reporters = await writeReporters(join(temporaryFolder(), "a folder's name"));
  const vitest = `node "${resolve("node_modules/vitest/vitest.mjs")}" run --globals >/dev/null 2>&1`;
  const text = outputOf(`${withReporters(vitest, reporters)}; cat .tiller-reports/*`, {
    "a.test.mjs": suite,
  });
  const { results } = readTests("", [{ path: ".tiller-reports/vitest-1.report", text }])!;
  expect(results.filter(({ outcome }) => outcome === "passed").map(({ name }) => name)).toEqual([
    expect.stringMatching(/a\.test\.mjs > outer > passes$/),
    expect.stringMatching(/a\.test\.mjs > outer > inner > passes too$/),
  ]);
});

test.each([
  ["pnpm -r", (name: string) => `packages/${name} test`, "$ run"],
  ["Turborepo", (name: string) => `@acme/${name}:test`, ": cache miss, executing 1f2e"],
])("counts packages whose lines %s labels and mixes", (_tool, label, announced) => {
  const printed = {
    a: [
      "  sum",
      "    ✔ adds",
      "    1) carries",
      "  1 passing (13ms)",
      "  1 failing",
      "  1) sum",
      "       carries:",
      "     Error: no",
    ],
    b: ["TAP version 13", "# Subtest: rounds", "ok 1 - rounds", "1..1"],
  };
  const lines = Object.entries(printed)
    .flatMap(([name, own]) =>
      [announced, ...own.map((line) => `: ${line}`)].map((line, at) => ({ at, line: label(name) + line })),
    )
    .sort((one, other) => one.at - other.at);
  const output = `${lines.map(({ line }) => line).join("\n")}\n`;
  expect(countTests(output, [])).toEqual({ passed: 2, skipped: 0, failed: ["sum > carries"] });
});
