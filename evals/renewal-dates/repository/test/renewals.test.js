import assert from "node:assert/strict";
import test from "node:test";
import { renewals } from "../src/renewals.js";

test("weekly", () => assert.deepEqual(renewals("2024-02-21", "week", 2), ["2024-02-28", "2024-03-06"]));
test("an unknown interval", () => assert.throws(() => renewals("2024-02-21", "day", 1), RangeError));
