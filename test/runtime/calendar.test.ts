import { expect, test } from "vitest";
import { parseTiming } from "../../src/core/schedule/timing.js";
import { isEverDue, nextTime, nextTimes } from "../../src/runtime/calendar.js";

const minuteMs = 60_000;

test.each([
  ["the hour stays local", "0 9 * * 1", "America/New_York", "03-07", ["03-08T14:00", "03-15T13:00"]],
  [
    "a skipped time is run once",
    "30 2 * * *",
    "Europe/Berlin",
    "03-27",
    ["03-27T01:30", "03-28T01:00", "03-29T00:30"],
  ],
  ["a repeated time is run once", "30 2 * * *", "Europe/Berlin", "10-31", ["10-31T00:30", "11-01T01:30"]],
  ["also in a list of hours", "30 2,14 * * *", "Europe/Berlin", "10-31", ["10-31T00:30", "10-31T13:30"]],
  ["the last day of a month", "0 9 L * *", "Asia/Kolkata", "02-01", ["02-28T03:30", "03-31T03:30"]],
])("%s", (_, cron, zone, from, expected) => {
  const times = nextTimes({ cron, zone }, Date.parse(`2027-${from}T00:00Z`), expected.length);
  expect(times.map((atMs) => new Date(atMs).toISOString().slice(5, 16))).toEqual(expected);
});

// The next time is counted from whenever a run starts, which can be inside the hour that is repeated.
test.each([
  ["Europe/Berlin", "2027-10-30T18:00Z"],
  ["Europe/Berlin", "2027-03-27T18:00Z"],
  ["Australia/Lord_Howe", "2027-04-03T08:00Z"],
  ["America/Santiago", "2027-04-03T20:00Z"],
])("counting from any moment around a change in %s finds the times that the card showed", (zone, from) => {
  for (const cron of ["30 2 * * *", "45 1,2,23 * * *", "15 * * * *"]) {
    const startMs = Date.parse(from);
    const shown = nextTimes({ cron, zone }, startMs, 14);
    for (let atMs = startMs; atMs < startMs + 10 * 60 * minuteMs; atMs += 20 * minuteMs)
      expect(nextTime({ cron, zone }, atMs), `${cron} after ${new Date(atMs).toISOString()}`).toBe(
        shown.find((time) => time > atMs),
      );
  }
});

test.each([
  "* * * * *",
  "0,30 9 * * *",
  "0 9 * *",
  "0 0 9 * * 1",
  "0 9 31 2 *",
  "0 25 * * *",
  "0 9 * * 1 Mars/Olympus",
  "every Monday at nine please",
])("%j is no schedule", (written) => {
  const timing = parseTiming(written, "UTC");
  expect(timing !== null && isEverDue(timing, Date.parse("2027-01-01"))).toBe(false);
});

test("a zone that people name takes the place of the requester's", () => {
  expect(parseTiming("0 9 * * 1", "Asia/Tokyo")).toEqual({ cron: "0 9 * * 1", zone: "Asia/Tokyo" });
  expect(parseTiming(" 0 9 * * 1 UTC", "Asia/Tokyo")).toEqual({ cron: "0 9 * * 1", zone: "UTC" });
});
