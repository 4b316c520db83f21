import assert from "node:assert/strict";
import test from "node:test";
import { parseCsv } from "./parse-csv.mjs";

test("rows and both line endings", () => assert.deepEqual(parseCsv("a,b\r\nc,d\ne,f\n"), [["a", "b"], ["c", "d"], ["e", "f"]]));
test("empty text", () => assert.deepEqual(parseCsv(""), []));
test("empty fields and spaces are kept", () => assert.deepEqual(parseCsv(", a ,"), [["", " a ", ""]]));
test("quoted fields", () => assert.deepEqual(parseCsv('"a,b","c\r\nd","e""f"'), [["a,b", "c\r\nd", 'e"f']]));
test("a last row of one empty quoted field", () => assert.deepEqual(parseCsv('a\n""'), [["a"], [""]]));
test("an unclosed quote", () => assert.throws(() => parseCsv('a,"b'), SyntaxError));
test("another separator", () => {
  assert.deepEqual(parseCsv('1,5;"a;b"', { separator: ";" }), [["1,5", "a;b"]]);
  assert.deepEqual(parseCsv("a|b.c", { separator: "|" }), [["a", "b.c"]]);
  assert.deepEqual(parseCsv("a,b", {}), [["a", "b"]]);
});
