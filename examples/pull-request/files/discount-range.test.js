import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/prices.js";

test("refuses a percent outside 0 to 100", () => {
  for (const percent of [-1, 101, Number.NaN]) assert.throws(() => discount(1000, percent), RangeError);
});
test("takes 0 and 100", () => assert.deepEqual([discount(1000, 0), discount(1000, 100)], [1000, 0]));
