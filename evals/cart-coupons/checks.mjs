import assert from "node:assert/strict";
import test from "node:test";
import { total } from "./src/checkout.js";

function figures(priceCents, code) {
  const { subtotalCents, discountCents, shippingCents, totalCents } = total([{ priceCents, quantity: 1 }], code);
  return [subtotalCents, discountCents, shippingCents, totalCents];
}

test("no coupon", () => assert.deepEqual(figures(5000), [5000, 0, 0, 5000]));
test("an empty cart", () => assert.equal(total([], "WELCOME").totalCents, 0));
test("a percentage is rounded down", () => assert.deepEqual(figures(1999, "SPRING10"), [1999, 199, 499, 2299]));
test("the goods never go below zero", () => assert.deepEqual(figures(1000, "WELCOME"), [1000, 1000, 499, 499]));
test("free shipping is judged after the discount", () => assert.deepEqual(figures(5200, "SPRING10"), [5200, 520, 499, 5179]));
test("but before it for LOYAL20", () => assert.deepEqual(figures(5000, "LOYAL20"), [5000, 1000, 0, 4000]));
test("unknown codes", () => {
  for (const code of ["NOPE", "constructor"]) assert.throws(() => figures(1000, code), Error);
});
