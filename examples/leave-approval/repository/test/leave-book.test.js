import assert from "node:assert/strict";
import { test } from "node:test";
import { LeaveBook } from "../src/leave-book.js";

test("a new request is pending", () => {
  const book = new LeaveBook();
  const { id } = book.submit({ employee: "E1", from: "2027-03-01", to: "2027-03-02" });
  assert.equal(book.get(id).status, "pending");
});

test("leave cannot end before it starts", () => {
  const backwards = { employee: "E1", from: "2027-03-02", to: "2027-03-01" };
  assert.throws(() => new LeaveBook().submit(backwards), RangeError);
});
