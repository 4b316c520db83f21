import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/prices.js";

test("takes the percent off", () => assert.equal(discount(1000, 25), 750));
test("rounds to whole cents", () => assert.equal(discount(199, 10), 179));
