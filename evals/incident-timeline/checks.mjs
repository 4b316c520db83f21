import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const report = readFileSync("incident-report.md", "utf8").replaceAll(/[\u2010-\u2013]/g, "-");
const rows = report.split("\n").filter((line) => line.includes("|"));
const events = { "MON-1": "23:41", "MON-2": "23:48", "SUP-1": "00:07", "MON-3": "00:19", "SUP-2": "00:31", "MON-4": "00:52", "MON-5": "01:05", "SUP-3": "01:17" };
// A row's note may mention other events, so an event's row is the one that has its id in a cell of its own, or else first.
const idOf = (row) => (/(?:^|\|)[^\w|]*((?:MON|SUP)-\d)[^\w|]*(?:\||$)/.exec(row) ?? /((?:MON|SUP)-\d)/.exec(row))?.[1];
const places = Object.entries(events).map(([id, time]) => rows.findIndex((row) => idOf(row) === id && row.includes(time)));

test("each event has a row with its time in UTC", () => assert.ok(!places.includes(-1)));
test("the rows are in order", () => assert.ok(places.every((place, i) => i === 0 || place > places[i - 1])));
test("the length of the outage", () => assert.match(report, /(^|\D)77(\D|$)/));
test("no customer is named", () => assert.ok(!/example\s+freight|accounts@example\.org/i.test(report)));
