import assert from "node:assert/strict";
import test from "node:test";
import { parseDuration } from "./parse-duration.mjs";

test("each unit", () => {
  assert.deepEqual(["1d", "1h", "1m", "1s", "1ms"].map((text) => parseDuration(text)), [86400000, 3600000, 60000, 1000, 1]);
});
test("several parts", () => {
  assert.equal(parseDuration("1h30m"), 5400000);
  assert.equal(parseDuration(" 2d  4h "), 187200000);
  assert.equal(parseDuration("1m5ms"), 60005);
});
test("fractions are rounded", () => {
  assert.equal(parseDuration("1.1h"), 3960000);
  assert.equal(parseDuration("2.6ms"), 3);
});
test("zero is a duration", () => assert.equal(parseDuration("0s"), 0));
test("units out of order or repeated", () => {
  for (const text of ["30m1h", "1s1s", "5ms1s"]) assert.equal(parseDuration(text), null, text);
});
test("other text", () => {
  for (const text of ["", "  ", "10", "h", "1 h", "-1h", "1H", "1w", "1h30", "1h and 2m", "1.2.3s"])
    assert.equal(parseDuration(text), null, text);
});
