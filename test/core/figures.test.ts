import { expect, test } from "vitest";
import { agrees } from "../../src/core/evidence/figures.js";

test.each([
  ["1,234.57", 1234.567, true],
  ["1,243.57", 1234.567, false],
  ["1,234.56", 1234.567, false],
  ["1,200", 1234, false],
  ["$1.2 million", 1_234_567, true],
  ["£1.2m", 1_234_567, true],
  ["$1.2 billion", 1_234_567, false],
  ["123.5 万元", 1_234_567, true],
  ["1.2 亿元", 1_234_567, false],
  ["12 千克", 12, true],
  ["１２．５％", 0.125, true],
  ["12.5%", 12.5, false],
  ["5%", -0.05, false],
  ["−5%", -0.05, true],
  ["1.01", 1.005, true],
  ["1.00", 1.005, true],
  ["1.234", 1234, false],
  ["3 to 4", 3, false],
  ["many", 3, false],
  ["华东", "华东", true],
  ["华南", "华东", false],
])("%s for %s agrees: %s", (shown, value, expected) => {
  expect(agrees(shown, value, "English")).toBe(expected);
});

test("the brief's language decides what a comma means", () => {
  expect(agrees("1.234,5 €", 1234.5, "German")).toBe(true);
  expect(agrees("1\u202f234,5", 1234.5, "French")).toBe(true);
  expect(agrees("1,234", 1234, "German")).toBe(false);
});
