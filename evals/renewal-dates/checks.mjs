import assert from "node:assert/strict";
import test from "node:test";
import { renewals } from "./src/renewals.js";

test("weekly renewals stay on a Saturday", () => assert.deepEqual(renewals("2024-03-02", "week", 2), ["2024-03-09", "2024-03-16"]));
test("an unknown interval", () => assert.throws(() => renewals("2024-03-02", "day", 1), RangeError));
test("the 31st comes back after a short month", () => {
  assert.deepEqual(renewals("2023-12-31", "month", 5), ["2024-01-31", "2024-02-29", "2024-03-29", "2024-04-30", "2024-05-31"]);
});
test("a weekend moves one renewal only, even into the month before", () => {
  assert.deepEqual(renewals("2024-05-01", "month", 2), ["2024-05-31", "2024-07-01"]);
});
test("a leap day, yearly", () => {
  assert.deepEqual(renewals("2024-02-29", "year", 4), ["2025-02-28", "2026-02-27", "2027-02-26", "2028-02-29"]);
});
