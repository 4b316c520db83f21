import assert from "node:assert/strict";
import test from "node:test";
import { freeSlots } from "./free-slots.mjs";

const span = ([start, end]) => ({ start, end });
const free = (...bookings) => freeSlots(bookings.map(span), span([540, 1020])).map(({ start, end }) => [start, end]);

test("an empty day", () => assert.deepEqual(free(), [[540, 1020]]));
test("the changeover follows a booking", () => assert.deepEqual(free([600, 660]), [[540, 600], [667, 1020]]));
test("a booking inside another, in any order", () => assert.deepEqual(free([620, 630], [600, 720]), [[540, 600], [727, 1020]]));
test("no empty slot", () => assert.deepEqual(free([540, 600], [607, 1013]), []));
test("bookings outside the day", () => assert.deepEqual(free([480, 538], [1100, 1200]), [[545, 1020]]));
test("the arguments are left alone", () => {
  const [bookings, day] = [[[700, 710], [600, 705]].map(span), span([540, 1020])];
  const before = JSON.stringify([bookings, day]);
  freeSlots(bookings, day);
  assert.equal(JSON.stringify([bookings, day]), before);
});
