import { expect, it } from "vitest";
import { numberedDiff, withQuotesChecked } from "../../src/jobs/inputs/numbered-diff.js";
import { holdsOnly } from "../../src/jobs/inputs/thread-text.js";

it("numbers a diff's lines as they are after the change, and leaves its headings alone", () => {
  const heading = (path: string) => [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`];
  const diff = [
    ...heading("a"),
    "@@ -8,2 +9,2 @@",
    " one",
    "-two",
    "+++ two",
    ...heading("b"),
    "@@ -0,0 +1 @@",
    "+new",
    "",
  ];
  expect(numberedDiff(diff.join("\n")).match(/^\d.*/gm)).toEqual(["9\t one", "10\t+++ two", "1\t+new"]);
});

it.each([
  ["9\t if (a)\n10\t+  go();", " if (a)\n  go();", []],
  ["10 +  go();", "  go();", []],
  ["+  go();", "  go();", []],
  ["12\tdays", "12\tdays", []],
  ["13 days", "13 days", [1]],
  ["10\t+  stop();", "  stop();", [1]],
  ["10\t+", "10\t+", [1]],
])("checks the quotation %j as %j", (quote, shown, misquoted) => {
  expect(withQuotesChecked({ criteria: [{ number: 1, quote }] }, ["if (a)\n  go();\n", "12\tdays"])).toEqual({
    criteria: [{ number: 1, quote: shown }],
    misquoted,
  });
});

it.each([
  [["@Tiller Fix the typo."], true],
  [["Mind the tabs.", "@Tiller Fix the typo."], false],
  [["Never fix the typo. Fix the typo."], false],
  [["@Tiller Fix the typo.", "👎"], false],
])("finds whether the messages %j say no more than the request", (messages, expected) => {
  const thread = messages.map((text) => `## "Ann"\nhttps://slack.test/p1\n\n> ${text}`).join("\n\n");
  expect(holdsOnly(thread, ["Fix the typo."])).toBe(expected);
});
