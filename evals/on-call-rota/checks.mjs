import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const lines = readFileSync("rota.csv", "utf8").trim().toLowerCase().split(/\r?\n/);
const [header, ...cells] = lines.map((line) => line.split(",").map((cell) => cell.replaceAll('"', "").trim()));
const rows = cells.map((row) => Object.fromEntries(header.map((column, i) => [column, row[i]]))).sort((a, b) => a.week - b.week);
const onDuty = (team, week) => [rows[week - 1]?.primary, rows[week - 1]?.backup].includes(team);

test("one row for each week", () => assert.deepEqual(rows.map(({ week }) => Number(week)), [1, 2, 3, 4, 5, 6, 7, 8]));
test("each team has each duty twice", () => {
  for (const team of ["amber", "blue", "coral", "dune"])
    for (const duty of ["primary", "backup"]) assert.equal(rows.filter((row) => row[duty] === team).length, 2);
});
test("no team has both duties in a week", () => assert.ok(rows.every(({ primary, backup }) => primary !== backup)));
test("a primary rests in the next week", () => assert.ok(rows.every(({ primary }, i) => !onDuty(primary, i + 2))));
test("the absences in the request", () => assert.ok(!onDuty("amber", 1) && !onDuty("amber", 2) && !onDuty("dune", 6)));
test("the late absence", () => assert.ok(!onDuty("blue", 4) && !onDuty("blue", 5)));
