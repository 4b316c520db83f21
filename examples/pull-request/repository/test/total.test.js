import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/prices.js";

test("adds prices up", () => assert.equal(total([250, 199]), 449));
test("an empty basket costs nothing", () => assert.equal(total([]), 0));
