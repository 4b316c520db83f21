import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/checkout.js";

test("a small order pays for shipping", () => assert.equal(total([{ priceCents: 1000, quantity: 2 }]).totalCents, 2499));
test("a large order does not", () => assert.equal(total([{ priceCents: 5000, quantity: 1 }]).totalCents, 5000));
