import assert from "node:assert/strict";
import { test } from "node:test";
import { approve, reject } from "../src/decisions.js";

for (const approvers of [["manager"], ["manager", "director"]]) {
  test(`only the last approval settles a request for ${approvers.join(" and ")}`, () => {
    let request = { status: "pending", approvers, approvedBy: [] };
    for (const role of approvers) {
      assert.equal(request.status, "pending");
      request = approve(request, role);
    }
    assert.equal(request.status, "approved");
    assert.throws(() => reject(request, approvers.at(-1)), /already approved/);
  });
}
