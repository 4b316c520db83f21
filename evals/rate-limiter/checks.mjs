import assert from "node:assert/strict";
import test from "node:test";
import { createLimiter } from "./rate-limiter.mjs";

function limiterAt(limit) {
  let time = 0;
  const limiter = createLimiter({ limit, windowMs: 1000, now: () => time });
  return (ms) => ((time = ms), limiter);
}

test("the window slides, and its edge is exact", () => {
  const at = limiterAt(2);
  assert.deepEqual([0, 900, 999, 1000, 1100, 1900].map((ms) => at(ms).allow("a")), [true, true, false, true, false, true]);
});
test("refused calls do not count", () => {
  const at = limiterAt(1);
  assert.deepEqual([0, 500, 900, 1000].map((ms) => at(ms).allow("a")), [true, false, false, true]);
});
test("any string is a key of its own", () => {
  const at = limiterAt(1);
  for (const key of ["a", "", "constructor", "__proto__"])
    assert.deepEqual([at(0).allow(key), at(0).allow(key)], [true, false], key);
});
test("the wait runs from the oldest call that counts", () => {
  const at = limiterAt(2);
  at(100).allow("a");
  assert.equal(at(200).retryAfterMs("a"), 0);
  assert.equal(at(400).allow("a"), true);
  assert.equal(at(500).retryAfterMs("a"), 600);
  assert.equal(at(1500).retryAfterMs("a"), 0);
  assert.equal(at(1500).retryAfterMs("unseen"), 0);
});
