import { expect, test } from "vitest";
import { say } from "../../src/text/sentence.js";
import type { Check } from "../../src/core/evidence/check.js";
import { checkFiles } from "../../src/workspace/checks/files.js";

const format = (path: string, name: "markdown" | "json" | "yaml" | "csv"): Check => ({
  kind: "format",
  path,
  format: name,
});
const sections = (...headings: string[]): Check => ({ kind: "sections", path: "a.md", headings });
const fields = (path: string, ...names: string[]): Check => ({ kind: "fields", path, fields: names });
const syntax = (path: string): Check => ({ kind: "syntax", path });
const exactly = (count: number, unit: "words" | "characters" | "lines"): Check => ({
  kind: "length",
  path: "a.md",
  unit,
  min: count,
  max: count,
});
const noTodo: Check = { kind: "occurrences", path: "a.md", text: "TODO", min: 0, max: 0 };

async function problem(check: Check, text: string) {
  const problem = (await checkFiles([], [check], async () => Buffer.from(text)))[0]?.problem;
  return problem && say(problem);
}

test.each<[string, Check, string]>([
  ["Markdown with a closed fence", format("a.md", "markdown"), "# A\n```js\nx\n```\n"],
  ["Markdown nested without end", format("a.md", "markdown"), `${"> - ".repeat(10_000)}x`],
  ["Markdown that ends in a fence, with CRLF", format("a.md", "markdown"), "# A\r\n~~~\r\nx\r\n~~~\r\n\r\n"],
  ["JSON after a byte order mark", format("a.json", "json"), "\ufeff{}"],
  ["CSV of one column", format("a.csv", "csv"), "name\nx\n"],
  [
    "headings in any style",
    sections("Scope", "Who approves?", "范围", "2. Q&A"),
    "## 1.2 **SCOPE**\r\n\r\nIV. _Who_ approves\n---\n# 一、范围\n# [Q&A](#x)",
  ],
  ["columns with a mark, semicolons and CRLF", fields("a.csv", "id", "cost"), "\ufeffid;cost\r\n1;2,5\r\n"],
  [
    "dotted keys and lists",
    fields("a.json", "a.b", "list.id", "x.y"),
    '{"a":{"b":0},"list":[{"id":1}],"x.y":1}',
  ],
  ["front matter", fields("a.md", "owner.team"), "---\nowner:\n  team: x\n---\n# A"],
  ["TypeScript, without running it", syntax("a.ts"), "const a: number = 1; process.exit(a);"],
  ["Chinese words", exactly(3, "words"), "我们 喜欢工作。"],
  ["words across many pieces", exactly(30_000, "words"), "don't stop, 3.14 ".repeat(10_000)],
  ["characters as a reader sees them", exactly(2000, "characters"), "👩‍👩‍👧e\u0301".repeat(1000)],
  ["lines", exactly(2, "lines"), "a\r\nb\r\n"],
  ["absent text", noTodo, "done"],
])("passes %s", async (_name, check, text) => {
  expect(await problem(check, text)).toBeNull();
});

test.each<[Check, string, string]>([
  [format("a.md", "markdown"), "# A\n```js\nx\n", "never closed"],
  [format("a.md", "markdown"), "```md\n# A\n```", "inside one code block"],
  [format("a.json", "json"), "{a:1}", "not valid JSON"],
  [format("a.yml", "yaml"), "a: 1\na: 2", "not valid YAML"],
  [format("a.yml", "yaml"), "a: *missing", "not valid YAML"],
  [format("a.csv", "csv"), "a,b\n1,2\n1,2,3", "Row 3 has 3 values"],
  [format("a.csv", "csv"), 'a,b\n"1,2', "not valid CSV"],
  [
    sections("Scope"),
    "Scope\n\n```\n# Scope\n```\n# Out of scope",
    'each of: "Scope". Its headings are: "Out of scope"',
  ],
  [fields("a.json", "list.id", "constructor"), '{"list":[{"id":1},{}]}', "list.id, constructor"],
  [fields("a.csv", "cost"), "id,name\n1,x", "columns to the header row: cost"],
  [fields("a.md", "owner"), "# A", "no front matter"],
  [syntax("a.js"), "\nconst a: number = 1;", "a.js:2"],
  [syntax("a.py"), "pass", "with a command"],
  [exactly(3, "words"), "two words", "has 2 words and must have exactly 3"],
  [noTodo, "TODO TODO", "occurs 2 times"],
  [noTodo, "\0", "not text"],
])("says what to fix: %j on %j", async (check, text, expected) => {
  expect(await problem(check, text)).toContain(expected);
});

test("a file past the limit is refused", async () => {
  expect(await problem(noTodo, "x".repeat(5 * 2 ** 20 + 1))).toContain("too large");
});

test("outputs must exist and hold something, and commands are left out", async () => {
  const files: Record<string, Buffer> = { full: Buffer.from("x"), blank: Buffer.from(" \n") };
  const report = await checkFiles(
    ["full", "blank", "gone"],
    [{ kind: "tests", command: "x" }, noTodo],
    async (path) => files[path] ?? null,
  );
  expect(report.map((entry) => (entry.problem ? say(entry.problem).split(".")[0] : undefined))).toEqual([
    undefined,
    "The file is empty",
    "The file does not exist",
    "The file does not exist",
  ]);
});
