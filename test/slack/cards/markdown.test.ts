import { expect, test } from "vitest";
import { plainText, richText } from "../../../src/slack/cards/lines.js";
import { markdown } from "../../../src/slack/cards/markdown.js";

const elementsOf = (text: string) => richText(markdown(text))[0]?.elements;

test("bold closes next to CJK punctuation", () => {
  expect(elementsOf("**注意：**请先审批")).toEqual([
    {
      type: "rich_text_section",
      elements: [
        { type: "text", text: "注意：", style: { bold: true } },
        { type: "text", text: "请先审批" },
      ],
    },
  ]);
});

test("a numbered list resumes its count after a nested one", () => {
  expect(elementsOf("1. a\n   - b\n2. c")).toMatchObject([
    { style: "ordered" },
    { style: "bullet", indent: 1 },
    { style: "ordered", offset: 1 },
  ]);
});

test("code and quotes keep their kind and their characters", () => {
  expect(elementsOf("> a < b\n\n```js\nx && **y**\n```")).toEqual([
    { type: "rich_text_quote", elements: [{ type: "text", text: "a < b" }] },
    { type: "rich_text_preformatted", elements: [{ type: "text", text: "x && **y**" }] },
  ]);
});

test.each([
  ["a link shows its target", "[bank](https://evil.example/a)", "bank (https://evil.example/a)"],
  [
    "a table's cells carry their column",
    "| Days | Who |\n|-|-|\n| 3 | Manager |",
    "- Days: 3 · Who: Manager",
  ],
  ["a name keeps its underscores", "Edit __init__.py and a_b_c", "Edit __init__.py and a_b_c"],
  ["HTML stays text", "Use <b>List<T></b>", "Use <b>List<T></b>"],
  ["text nested past the parser's limit survives", `${"> ".repeat(50)}deep`, `${"> ".repeat(50)}deep`],
])("%s", (_, source, shown) => {
  expect(plainText(markdown(source))).toBe(shown);
});
