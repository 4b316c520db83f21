import { describe, expect, it } from "vitest";
import { passagesOf } from "../../../src/playground/slack/mrkdwn.js";
import { linksOf, pingsOf } from "../../../src/playground/slack/reach.js";
import { validateMessage, validateView } from "../../../src/playground/slack/validate.js";
import { button, plain, section } from "./connect.js";

const x = (length: number) => "x".repeat(length);
const many = <Item>(length: number, item: (index: number) => Item) =>
  Array.from({ length }, (_, index) => item(index));
const actions = (...elements: unknown[]) => ({ type: "actions", elements });
const rich = (...elements: unknown[]) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_section", elements }],
});
const table = (rows: number, cells = 1) => ({
  type: "table",
  rows: many(rows, () => many(cells, () => ({ type: "raw_text", text: "x" }))),
});
const options = (length: number) => many(length, (index) => ({ text: plain("x"), value: `${index}` }));

describe("a message", () => {
  it.each<[string, number, (size: number) => unknown[]]>([
    ["blocks", 50, (size) => many(size, () => ({ type: "divider" }))],
    ["characters in a section", 3000, (size) => [section(x(size))]],
    ["fields", 10, (size) => [{ type: "section", fields: many(size, () => plain("x")) }]],
    ["characters in a field", 2000, (size) => [{ type: "section", fields: [plain(x(size))] }]],
    ["characters in a header", 150, (size) => [{ type: "header", text: plain(x(size)) }]],
    ["context elements", 10, (size) => [{ type: "context", elements: many(size, () => plain("x")) }]],
    ["buttons in a block", 25, (size) => [actions(...many(size, (index) => button(`${index}`)))]],
    ["characters on a button", 75, (size) => [actions(button(x(size)))]],
    ["characters in a button's value", 2000, (size) => [actions(button("x", { value: x(size) }))]],
    ["characters in a block id", 255, (size) => [{ type: "divider", block_id: x(size) }]],
    ["options in a select", 100, (size) => [actions({ type: "static_select", options: options(size) })]],
    ["checkboxes", 10, (size) => [actions({ type: "checkboxes", options: options(size) })]],
    ["tables", 1, (size) => many(size, () => table(1))],
    ["rows", 100, (size) => [table(size)]],
    ["cells in a row", 20, (size) => [table(1, size)]],
    [
      "characters of Markdown",
      12_000,
      (size) => [x(size - 10), x(10)].map((text) => ({ type: "markdown", text })),
    ],
    ["characters in all", 13_200, (size) => [section(x(3000)), rich({ type: "text", text: x(size - 3000) })]],
  ])("is limited in %s to %i", (_what, limit, blocksOf) => {
    expect(validateMessage({ blocks: blocksOf(limit) })).toBeUndefined();
    expect(validateMessage({ blocks: blocksOf(limit + 1) })?.error).toMatch(
      /invalid_blocks|msg_blocks_too_long/,
    );
  });

  it.each<[string, unknown[]]>([
    ["an unknown block", [{ type: "banner" }]],
    ["an unknown field", [{ type: "divider", colour: "red" }]],
    ["an empty text", [section("")]],
    ["an empty piece of rich text", [rich({ type: "text", text: "" })]],
    ["an empty section", [{ type: "section" }]],
    ["markup in a header", [{ ...section("x"), type: "header" }]],
    ["a repeated block id", many(2, () => ({ type: "divider", block_id: "same" }))],
    ["a repeated action id", [actions(button("same"), button("same"))]],
    [
      "an initial option that is not offered",
      [actions({ type: "radio_buttons", options: options(1), initial_option: options(2)[1] })],
    ],
  ])("is refused for %s", (_what, blocks) => {
    expect(validateMessage({ text: "fallback", blocks })?.error).toBe("invalid_blocks");
  });
});

describe("a view", () => {
  const modal = { type: "modal", title: plain(x(24)), blocks: many(100, () => section("x")) };

  it("may be as large as the limits", () => expect(validateView(modal)).toBeUndefined());

  it.each([
    ["a long title", { title: plain(x(25)) }],
    ["long metadata", { private_metadata: x(3001) }],
    ["too many blocks", { blocks: many(101, () => section("x")) }],
    ["too many bytes", { blocks: many(100, () => section(x(3000))) }],
    ["a table", { blocks: [table(1)] }],
    [
      "an input without submit",
      { blocks: [{ type: "input", label: plain("x"), element: { type: "plain_text_input" } }] },
    ],
  ])("is refused for %s", (_what, change) => {
    expect(validateView({ ...modal, ...change })?.error).toMatch(/invalid_arguments|view_too_large/);
  });
});

describe("what a message reaches", () => {
  const loud = "<@U1> <!subteam^S1> <!channel> @here <https://a.test|a> https://b.test";

  it("counts tokens, and bare text unless it is verbatim", () => {
    expect(pingsOf({ blocks: [section(loud)] })).toEqual(["U1", "S1", "channel"]);
    expect(pingsOf({ blocks: [section(loud, false)] })).toEqual(["U1", "S1", "channel", "here"]);
    expect(linksOf({ blocks: [section(loud)] })).toEqual(["https://a.test"]);
    expect(linksOf({ text: loud })).toEqual(["https://a.test", "https://b.test"]);
  });

  it("counts elements of rich text and links in Markdown", () => {
    const blocks = [
      rich({ type: "user", user_id: "U2" }),
      { type: "markdown", text: "[a](https://a.test) <@U3>" },
    ];
    expect([pingsOf({ blocks }), linksOf({ blocks })]).toEqual([["U2", "U3"], ["https://a.test"]]);
  });

  it("finds nothing in plain text, text elements or escaped markup", () => {
    const blocks = [
      { type: "header", text: plain(loud) },
      rich({ type: "text", text: loud }),
      section("&lt;@U1&gt;"),
    ];
    expect([...pingsOf({ blocks }), ...linksOf({ blocks })]).toEqual([]);
  });
});

it("reads markup as rich text", () => {
  expect(passagesOf("*a _b_* snake_case_name\n&gt; quoted\n```x &lt; *y*```")).toEqual([
    {
      type: "rich_text_section",
      elements: [
        { type: "text", text: "a ", style: { bold: true } },
        { type: "text", text: "b", style: { bold: true, italic: true } },
        { type: "text", text: " snake_case_name" },
      ],
    },
    { type: "rich_text_quote", elements: [{ type: "text", text: "quoted" }] },
    { type: "rich_text_preformatted", elements: [{ type: "text", text: "x < *y*" }] },
  ]);
});
