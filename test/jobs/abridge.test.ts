import { describe, expect, it } from "vitest";
import { abridge } from "../../src/jobs/inputs/abridge.js";
import { withoutRequest } from "../../src/jobs/inputs/thread-text.js";
import { failuresOnly } from "../../src/workspace/checks/failures-only.js";

const repeated = (count: number, make: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join("");

describe("a file in a prompt", () => {
  it("is whole when it is short", async () => {
    expect(await abridge("a.csv", "a,b\n1,2\n")).toBe("a,b\n1,2\n");
  });

  it("is a profile when it is a long table, and names the cells that do not fit", async () => {
    const rows = repeated(
      3400,
      (i) => `2026-0${(i % 9) + 1}-01,"${i % 2 ? "华东" : "North, far"}",${i === 900 ? "n/a" : i},\n`,
    );
    const shown = await abridge("sales.csv", `date,region,amount,note\n${rows}`);
    expect(shown).toContain("3400 rows of 4 columns");
    expect(shown).toContain("date: dates from 2026-01-01 to 2026-09-01");
    expect(shown).toContain('region: text, 2 distinct ("North, far", "华东")');
    expect(shown).toContain('amount: numbers from 0 to 3399; 1 not, such as "n/a"');
    expect(shown).toContain("note: text, 0 distinct; 3400 empty");
    expect(shown).toContain('date,region,amount,note\n2026-01-01,"North, far",0,\n');
    expect(shown.length).toBeLessThan(1000);
  });

  it.each<[string, (i: number) => string]>([
    ["a.js", (i) => `export function total${i}(a) {\n  if (a) {\n    return ${i};\n  }\n}\n`],
    ["a.py", (i) => `def total${i}(a):\n    if a:\n        return ${i}\n    pass\n\n`],
    ["a.go", (i) => `func (s *S) total${i}(a int) int {\n\tif a > 0 {\n\t\treturn ${i}\n\t}\n}\n`],
    ["A.java", (i) => `  public int total${i}(int a) {\n    if (a > 0) {\n      return ${i};\n    }\n  }\n`],
  ])("is an outline when it is long code (%s), with the part that the work names", async (path, declare) => {
    const shown = await abridge(path, repeated(200, declare), "Fix `total150`.");
    expect(shown).toContain("1000 lines");
    expect(shown).toContain("\n6 total1\n11 total2\n");
    expect(shown.endsWith(`[From line 751, exactly:]\n${declare(150).trimEnd()}`)).toBe(true);
    expect(shown.length).toBeLessThan(1500);
  });

  it("stays short for one enormous line", async () => {
    expect((await abridge("a.min.js", "a b(c) ".repeat(500_000))).length).toBeLessThan(1000);
  });
});

describe("test output", () => {
  it.each([
    [
      "ok 1 - fine\n  ---\n  duration_ms: 1\n  ...\n",
      "not ok 2 - bad\n  ---\n  error: 'no'\n  ...\nok 3 - later # SKIP",
    ],
    ["  ✓ fine (2 ms)\n", "✕ bad\n  Expected: 1"],
    ["test_fine (a.T.test_fine) ... ok\n", "test_bad (a.T.test_bad) ... FAIL"],
    ["=== RUN   TestFine\n--- PASS: TestFine (0.00s)\n", "--- FAIL: TestBad (0.00s)"],
    ['<testcase name="fine" time="0.1" />', '<testcase name="bad"><failure message="no"/></testcase>'],
  ])("loses %j and keeps the rest", (passing, rest) => {
    expect(failuresOnly(passing.repeat(3) + rest)).toBe(rest);
  });
});

it("leaves the request out of the thread, unless its message says more", () => {
  const request =
    "Write the rules for sharing desks on the second floor.\nSay how to book one, and what happens when nobody comes.";
  const quoted = request.replaceAll("\n", "\n> ");
  expect(withoutRequest(`## Ann\n\n> @Tiller ${quoted}\n\n## Bo\n\n> Yes.`, request)).not.toContain("desks");
  for (const thread of [`> Do not ${quoted}`, `> @Tiller ${quoted} By Friday.`])
    expect(withoutRequest(thread, request)).toBe(thread);
});

it("lists tests by their titles, and shows the lines that an issue cites", async () => {
  const text = repeated(
    100,
    (n) => `  it('handles case ${n}', function () {\n    assert.ok(isRight(${n}), "as ever")\n  })\n`,
  );
  const shown = await abridge("test/a.js", text, "test/a.js:200\nother.js:100\ntest/a.js:9999");
  expect(shown).toContain("\n4 handles case 1\n");
  expect(shown.match(/\[From line \d+/g)).toEqual(["[From line 185"]);
  expect(shown).toContain(text.split("\n").slice(184, 215).join("\n"));
});
