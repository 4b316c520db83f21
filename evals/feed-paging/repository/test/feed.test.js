import assert from "node:assert/strict";
import test from "node:test";
import { page } from "../src/feed.js";

test("the second page follows the first", () => {
  const posts = [1, 2, 3].map((id) => ({ id, atMs: id * 100 }));
  assert.deepEqual(page(posts, 2, page(posts, 2).next).items, [{ id: 1, atMs: 100 }]);
});
