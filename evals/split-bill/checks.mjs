import assert from "node:assert/strict";
import test from "node:test";
import { splitBill } from "./split-bill.mjs";

test("an even split", () => assert.deepEqual(splitBill(900, 3), [300, 300, 300]));
test("the last people pay what is left over", () => {
  assert.deepEqual(splitBill(1000, 3), [333, 333, 334]);
  assert.deepEqual(splitBill(1002, 4), [250, 250, 251, 251]);
});
test("fewer cents than people", () => assert.deepEqual(splitBill(2, 3), [0, 1, 1]));
test("nothing to pay", () => assert.deepEqual(splitBill(0, 2), [0, 0]));
test("bad arguments", () => {
  for (const [total, people] of [[-1, 2], [10.5, 2], [NaN, 2], [10, 0], [10, 1.5]])
    assert.throws(() => splitBill(total, people), RangeError);
});
