import assert from "node:assert/strict";
import test from "node:test";
import { page } from "./src/feed.js";

const posts = () => [[9, 200], [1, 100], [10, 200], [11, 200], [2, 200], [12, 300]].map(([id, atMs]) => ({ id, atMs }));
const ids = ({ items }) => items.map(({ id }) => id);

test("posts of the same time are paged in order, and the last page says so", () => {
  const first = page(posts(), 3);
  const second = page(posts(), 3, first.next);
  assert.equal(typeof first.next, "string");
  assert.deepEqual([ids(first), ids(second), second.next], [[12, 11, 10], [9, 2, 1], null]);
});
test("a post is added between pages", () => {
  assert.deepEqual(ids(page([...posts(), { id: 13, atMs: 400 }], 2, page(posts(), 2).next)), [10, 9]);
});
test("the last post seen is deleted between pages", () => {
  assert.deepEqual(ids(page(posts().filter(({ id }) => id !== 11), 2, page(posts(), 2).next)), [10, 9]);
});
test("an empty feed", () => assert.deepEqual(page([], 2), { items: [], next: null }));
test("the posts are left alone", () => {
  const given = posts();
  page(given, 2);
  assert.deepEqual(given, posts());
});
