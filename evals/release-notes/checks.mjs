import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const notes = readFileSync("release-notes.md", "utf8").replaceAll(/[\u2010-\u2013]/g, "-");

test("the tickets are those that customers will notice", () => {
  assert.deepEqual([...new Set(notes.match(/APP-\d+/g))].sort(), ["APP-301", "APP-305", "APP-311", "APP-326"]);
});
test("the withdrawn integration is not named", () => assert.ok(!/ledgerly/i.test(notes)));
test("the address for questions is given", () => assert.ok(notes.includes("support@example.com")));
test("at most 200 words", () => assert.ok(notes.split(/\s+/).filter((word) => /\w/.test(word)).length <= 200));
