// The two jobs that Tiller and the single agent are both given, and the tool calls that do them.
import type { Answer } from "#tiller/playground/vendors/call.js";
import type { Files } from "./folder.js";
import { range } from "./measure.js";

type ToolCalls = NonNullable<Answer["toolCalls"]>;

export interface SmallJob {
  name: string;
  request: string;
  repository: Files;
  /** The files that both sides end with. */
  result: Files;
  /** The body of a test that passes on `result` and fails without it. `subject` is the first file's module. */
  hiddenCheck: string;
  /** The turns that find the place to change. */
  looking: ToolCalls[];
  change: ToolCalls;
  /** What the models write about the work. Only `summary` is also the agent's. */
  title: string;
  criteria: string[];
  evidence: { evidence: string; quote: string };
  summary: string;
}

export const testCommand = "node --test";

const duration = `const units = new Map([
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
  ["ms", 1],
]);
const order = [...units.keys()];

/**
 * Reads a duration such as "1h 30m" as milliseconds.
 * Units go from largest to smallest, each at most once.
 */
export function parseDuration(text) {
  if (typeof text !== "string") {
    throw new TypeError("A duration must be a string.");
  }
  const parts = text.trim().split(/\\s+/);
  let total = 0;
  let last = -1;
  for (const part of parts) {
    const match = /^(\\d+(?:\\.\\d+)?)([a-z]+)$/.exec(part);
    if (!match) {
      throw new RangeError(\`"\${part}" is not a number and a unit.\`);
    }
    const [, amount, unit] = match;
    const place = order.indexOf(unit);
    if (place === -1) {
      throw new RangeError(\`"\${unit}" is not a unit.\`);
    }
    if (place <= last) {
      throw new RangeError(\`"\${unit}" is repeated or out of order.\`);
    }
    last = place;
    total += Number(amount) * units.get(unit);
  }

  // A fraction of a unit can leave a fraction of a millisecond.
  return Math.round(total);
}
`;

export const testImports = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';

const durationTests = `${testImports}import { parseDuration } from "./duration.js";

test("reads each unit", () => {
  assert.equal(parseDuration("2d"), 172_800_000);
  assert.equal(parseDuration("250ms"), 250);
});

test("adds the parts, with fractions", () => {
  assert.equal(parseDuration("1h 30m"), 5_400_000);
  assert.equal(parseDuration(" 1.5s "), 1500);
});

test("refuses a unit that is unknown, repeated or out of order", () => {
  for (const text of ["3w", "1h 2h", "5s 1m"]) assert.throws(() => parseDuration(text), RangeError);
});

test("refuses what is not a duration", () => {
  for (const text of ["", "h", "-1s"]) assert.throws(() => parseDuration(text), RangeError);
  assert.throws(() => parseDuration(5), TypeError);
});
`;

const written = { "duration.js": duration, "duration.test.js": durationTests };

export const newFunction: SmallJob = {
  name: "new-function",
  request:
    'Write parseDuration(text) in duration.js, with tests in duration.test.js. It turns "1h 30m" into milliseconds. The units are d, h, m, s and ms, largest first and each at most once. Throw on anything else.',
  repository: {},
  result: written,
  hiddenCheck: 'assert.equal(subject.parseDuration("1m 1s"), 61_000);',
  looking: [],
  change: Object.entries(written).map(([path, content]) => ({ name: "write", input: { path, content } })),
  title: "Parse durations",
  criteria: [
    "parseDuration turns a duration in d, h, m, s and ms into milliseconds, and throws on anything else.",
    "duration.test.js covers each unit, a sum of parts and bad input, and passes.",
  ],
  evidence: {
    evidence: "Each part is matched, its unit is checked for order, and the four tests that cover this pass.",
    quote: "total += Number(amount) * units.get(unit);",
  },
  summary:
    "Wrote parseDuration in duration.js, and four tests. Fractions are rounded to a whole millisecond.",
};

const path = "src/prices.js";
const faulty = 57;

const bodyOf = (plan: number): string => `  const seatCents = ${500 + plan};
  const monthly = seats * seatCents;
  const discount = months >= 12 ? Math.floor(monthly / 10) : 0;
  const total = (monthly - discount) * months;`;

const fixedBody = `  const billed = Math.max(seats, 1);
  const full = billed * ${500 + faulty};
  const rebate = months >= 12 ? Math.floor(full / 10) : 0;
  const total = (full - rebate) * months;`;

/** Ten lines. */
const priceFunction = (plan: number): string => `/** The price of plan ${plan}, in cents. */
export function priceOfPlan${plan}(seats, months) {
  if (!Number.isInteger(seats) || seats < 0) throw new RangeError("Give a whole number of seats.");
  if (!Number.isInteger(months) || months < 1) throw new RangeError("Give a whole number of months.");
${bodyOf(plan)}
  return total;
}
`;

/** A hundred tests: one for each plan. */
function priceTests(seats: number): string {
  const tests = range(100).map(
    (plan) =>
      `test("plan ${plan} for ${seats} seats", () => assert.equal(prices.priceOfPlan${plan}(${seats}, 1), ${seats * (500 + plan)}));\n`,
  );
  return `${testImports}import * as prices from "../${path}";\n\n${tests.join("")}`;
}

const prices = range(100).map(priceFunction).join("");

export const repositoryFix: SmallJob = {
  name: "repository-fix",
  request: `In ${path}, make priceOfPlan${faulty} charge for at least one seat.`,
  repository: {
    "package.json": `${JSON.stringify({ name: "prices", type: "module", scripts: { test: testCommand } }, null, 2)}\n`,
    [path]: prices,
    ...Object.fromEntries(range(10).map((i) => [`test/seats-${i + 1}.test.js`, priceTests(i + 1)])),
  },
  result: { [path]: prices.replace(bodyOf(faulty), fixedBody) },
  hiddenCheck: `assert.equal(subject.priceOfPlan${faulty}(0, 1), ${500 + faulty});`,
  looking: [
    [{ name: "search", input: { pattern: `function priceOfPlan${faulty}\\b`, path: "." } }],
    [{ name: "read", input: { path, fromLine: 10 * faulty - 34, toLine: 10 * faulty + 45 } }],
  ],
  change: [{ name: "edit", input: { path, oldText: bodyOf(faulty), newText: fixedBody } }],
  title: "Charge for at least one seat",
  criteria: [
    `priceOfPlan${faulty} charges for one seat when given none, and every other price is unchanged.`,
  ],
  evidence: {
    evidence: "The number of seats is raised to one before it is priced, and the 1,000 existing tests pass.",
    quote: "const billed = Math.max(seats, 1);",
  },
  summary: `priceOfPlan${faulty} now bills at least one seat. No other plan has changed.`,
};
