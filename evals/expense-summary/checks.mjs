import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const rows = readFileSync("expense-summary.md", "utf8").split("\n").filter((line) => line.includes("|"));
const amountsIn = (row) => (row.replaceAll(/(\d)[, \u00a0\u202f](?=\d{3}\b)/g, "$1").match(/\d+\.\d\d/g) ?? []).map(Number);

for (const [name, amount] of Object.entries({ Travel: 486, Meals: 125.7, Lodging: 582, Software: 120.99, Total: 1314.69 })) {
  test(`the row for ${name} has the right amount`, () => {
    assert.ok(rows.some((row) => row.toLowerCase().includes(name.toLowerCase()) && amountsIn(row).includes(amount)));
  });
}
