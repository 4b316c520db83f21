import assert from "node:assert/strict";
import { test } from "node:test";
import { LeaveBook } from "../src/leave-book.js";

// 1 March 2027 is a Monday.
function submitted(from, to) {
  const book = new LeaveBook();
  return { book, ...book.submit({ employee: "E1", from, to }) };
}

test("exactly 3 days needs only the manager", () => {
  const { book, id } = submitted("2027-03-01", "2027-03-03");
  book.approve(id, "manager");
  assert.equal(book.get(id).status, "approved");
});

test("4 days is still pending after the manager approves", () => {
  const { book, id } = submitted("2027-03-01", "2027-03-04");
  book.approve(id, "manager");
  assert.equal(book.get(id).status, "pending");
});

test("4 days is approved once the director approves", () => {
  const { book, id } = submitted("2027-03-01", "2027-03-04");
  book.approve(id, "manager");
  book.approve(id, "director");
  assert.equal(book.get(id).status, "approved");
});

test("a weekend does not count", () => {
  assert.deepEqual(submitted("2027-03-04", "2027-03-08").approvers, ["manager"]);
});

test("the director cannot decide before the manager", () => {
  const { book, id } = submitted("2027-03-01", "2027-03-04");
  assert.throws(() => book.approve(id, "director"), /waiting for the manager/);
});

test("a rejection is final", () => {
  const { book, id } = submitted("2027-03-01", "2027-03-04");
  book.reject(id, "manager");
  assert.throws(() => book.approve(id, "manager"), /already rejected/);
});
