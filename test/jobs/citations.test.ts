import { expect, test } from "vitest";
import { checkCitations } from "../../src/jobs/citations.js";
import { findQuotation } from "../../src/jobs/quotation.js";

const files: Record<string, string> = {
  "src/a.js": "const limit = 3;\n\nfunction over(days) {\r\n  return days > limit;\n}\n// limit\n",
  "_thread/messages.md": '## "Ann" (U1), Monday\nhttps://slack.test/p1\n\n> We close\n> on Friday.',
};
const check = (text: string) =>
  checkCitations(text, async (path) => (path in files ? [{ text: files[path]!, stored: null }] : []));
const inFile = (line: number) => ({ kind: "file", path: "src/a.js", line });

test.each([
  ["a wrong line number is corrected", 'src/a.js:40 "return days > limit"', inFile(4)],
  ["the nearest match is taken", 'src/a.js:6-7 "limit"', inFile(6)],
  ["a quotation may span lines", "`src/a.js` “over(days) { return days”", inFile(3)],
  [
    "a message is named by its author",
    '_thread/messages.md "We close on Friday"',
    { kind: "message", author: "Ann", url: "https://slack.test/p1" },
  ],
  ["an invented quotation is not found", 'src/a.js:1 "const limit = 5"', null],
  ["nor is an invented file", 'src/b.js:1 "limit"', null],
  ["nor an empty quotation", 'src/a.js:1 " "', null],
  ["nor one of Tiller's own headings", '_thread/messages.md "Monday"', null],
])("%s", async (_, note, found) => {
  expect(await check(`It is so. The limit is three.[^1] More.\n\n[^1]: ${note}\n`)).toMatchObject({
    text: "It is so. The limit is three.[1] More.",
    citations: [{ number: 1, claim: "The limit is three.", found }],
  });
});

test("footnotes that name no quotation stay part of the text", async () => {
  const text = "Bonjour.[^1]\n\n[^1]: Une salutation.";
  expect(await check(text)).toEqual({ text, citations: [] });
});

test("a last footnote with no quotation does not keep the others from being checked", async () => {
  expect(await check('Five.[^1] Known.[^2]\n\n[^1]: src/a.js "limit = 5"\n[^2]: A Book')).toMatchObject({
    text: "Five.[1] Known.[^2]\n\n[^2]: A Book",
    citations: [{ number: 1, found: null }],
  });
});

test.each([
  ["It costs $12.", "costs $12", true],
  ["It costs $12.", "costs $1", false],
  ["It costs $1.50.", "costs $1", false],
  ["Up to 1,000 seats", "000 seats", false],
  ["Plans 1 2", "Plans 12", false],
  ["It’s 9–5, “daily”", `It's 9-5, "daily"`, true],
  ["a_b (c) [d]", "a\\_b (c) [d]", true],
  ["It is free", "It .* free", false],
  ["每月\n九元。", "每月九元", true],
])("%j holds %j: %s", (text, quote, holds) => {
  expect(findQuotation(text, quote) !== null).toBe(holds);
});
