import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "./slugify.mjs";

test("joins lower-case words with single hyphens", () => {
  assert.equal(slugify("  Hello,   World! "), "hello-world");
  assert.equal(slugify("What's new in 2.0?"), "whats-new-in-2-0");
});

test("drops accents and keeps other scripts", () => {
  assert.equal(slugify("Crème Brûlée"), "creme-brulee");
  assert.equal(slugify("年度 报告"), "年度-报告");
  assert.equal(slugify("Новый год"), "новый-год");
});

test("gives an empty slug for a title with no letters or digits", () => {
  assert.equal(slugify(""), "");
  assert.equal(slugify("?!"), "");
});
