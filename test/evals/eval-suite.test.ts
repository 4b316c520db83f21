import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSuite } from "../../src/evals/read-suite.js";
import { grade, proveChecks } from "../../src/evals/grade.js";
import { wilson } from "../../src/evals/report.js";
import { runsOf } from "../../src/evals/runs.js";
import { openWorkspaces } from "../../src/workspace/open.js";
import { temporaryFolder, temporaryStore } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";

const suite = readSuite(join(projectRoot, "evals"));
const splitBill = suite.find(({ name }) => name === "split-bill")!;

/** Documents are checked by their text, so each must allow for other words, orders and marks. */
const reworded = {
  "expense-summary": [
    "Category | Receipts | Spent (USD)",
    ":-- | --: | --:",
    "*meals* | 2 | 125.70",
    "*software* | 2 | 120.99",
    "*travel* | 3 | 486.00",
    "*lodging* | 2 | 582.00",
    "TOTAL | 9 | USD 1\u202f314.69",
  ],
  "incident-timeline": [
    "| Event | UTC | Note |",
    "|---|---|---|",
    "| `MON\u20111` | 23:41 (10 June) | Deploy |",
    "| `MON\u20112` | 23:48 (10 June) | Failures begin, 7 minutes after MON-1 |",
    "| `SUP\u20111` | 00:07 | A report comes in, before the page at 00:19 (MON-3) |",
    "| `MON\u20113` | 00:19 | Page |",
    "| `SUP\u20112` | 00:31 | Status |",
    "| `MON\u20114` | 00:52 | Rollback |",
    "| `MON\u20115` | 01:05 | Recovery |",
    "| `SUP\u20113` | 01:17 | Confirmed |",
    "",
    "Payments were down for **77** minutes.",
  ],
  "on-call-rota": [
    '"Week", "Backup", "Primary"',
    ...["Blue, Dune", "Coral, Blue", "Amber, Coral", "Dune, Amber", "Coral, Dune", "Blue, Coral"].map(
      (teams, i) => `${i + 1}, ${teams}`,
    ),
    "8, Dune, Amber",
    "7, Amber, Blue",
  ],
  "release-notes": [
    "## Fixed",
    "1. [APP\u2011311] Reminders keep time when the clocks change.",
    "## New",
    "Try **APP-305**, CSV export, and **APP-301**, dark mode. The v1 API is retired (APP-326): see APP-326.",
    "[Write to us](mailto:support@example.com).",
  ],
};

async function openGrader() {
  const workspaces = await openWorkspaces({
    folder: temporaryFolder(),
    repositories: {},
    limits: { commandMs: 60_000, memoryMb: 1024, diskMb: 1024, cacheMb: 1024 },
    variables: {},
    github: {},
    rehearse: true,
    logger: pino({ level: "silent" }),
  });
  onTestFinished(() => workspaces.close());
  return { workspaces, store: await temporaryStore(), signal: new AbortController().signal };
}

describe("the shipped suite", () => {
  test("has 8 code and 4 document tasks", () => {
    const count = (kind: string) => suite.filter(({ result }) => result === kind).length;
    expect([count("code"), count("document")]).toEqual([8, 4]);
  });

  test.for(suite)("$name: the reference passes, and the wrong answer fails a check by name", async (task) => {
    const grader = await openGrader();
    const [reference, wrong] = await Promise.all(
      [task.reference, task.wrong].map((answer) =>
        grade(grader, task, new Map([...task.repository, ...answer])),
      ),
    );
    expect(reference).toEqual([]);
    expect(wrong).not.toEqual([]);
    expect(wrong!.join()).not.toMatch(/did not run|is missing|hidden-checks/);
  });

  test.for(Object.entries(reworded))("%s: a right answer in another form passes", async ([name, lines]) => {
    const task = suite.find((candidate) => candidate.name === name)!;
    const saved = Buffer.from(`\uFEFF${lines.join("\r\n")}\r\n`);
    expect(await grade(await openGrader(), task, new Map([[task.outputs[0]!, saved]]))).toEqual([]);
  });
});

describe("grading", () => {
  test.for([
    ["no file", {}],
    ["a file that does not parse", { "split-bill.mjs": "export function (" }],
    ["a file that ends the process", { "split-bill.mjs": "export const splitBill = 0; process.exit(0);" }],
    [
      "checks of its own in the hidden ones' place",
      {
        "split-bill.mjs": "export const splitBill = () => [];",
        "hidden-checks.test.mjs": 'import test from "node:test"; test("fine", () => {});',
      },
    ],
  ] as const)("an answer with %s is unusable", async ([, texts]) => {
    const files = new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]));
    expect(await grade(await openGrader(), splitBill, files)).not.toEqual([]);
  });

  test("checks that cannot tell right from wrong are refused", async () => {
    const grader = await openGrader();
    const { reference, wrong } = splitBill;
    await expect(proveChecks(grader, { ...splitBill, reference: wrong })).rejects.toThrow(/reference fails/);
    await expect(proveChecks(grader, { ...splitBill, wrong: reference })).rejects.toThrow(/wrong passes/);
  });
});

test("a mistake in a suite is named with its file", () => {
  const folder = temporaryFolder();
  expect(() => readSuite(folder)).toThrow(/is not a suite/);
  cpSync(join(projectRoot, "evals/split-bill"), join(folder, "bill"), { recursive: true });
  expect(() => readSuite(join(folder, "bill"))).toThrow(/is not a suite/);
  writeFileSync(join(folder, "bill/task.yml"), "result: code\nrequest: Do it\noutputs: [../out.js]\n");
  expect(() => readSuite(folder)).toThrow(/task\.yml:3: outputs\[0\]/);
  writeFileSync(join(folder, "bill/task.yml"), "result: code\nrequest: Do it\noutputs: [out.js]\n");
  expect(() => readSuite(folder)).toThrow(/task\.yml:3: outputs.*Name each of these paths in the request/);
  rmSync(join(folder, "bill/checks.mjs"));
  expect(() => readSuite(folder)).toThrow(/checks\.mjs is missing/);
});

test("the arms' order alternates by task and by repeat", () => {
  const arms = runsOf(suite.slice(0, 2), ["single", "full"], 2).map(({ arm }) => arm);
  expect(arms.join(" ")).toBe("single full full single full single single full");
});

test.for([
  [9, 12, 0.4677, 0.9111],
  [0, 10, 0, 0.2775],
  [5, 10, 0.2366, 0.7634],
  [81, 263, 0.2553, 0.3662],
  [10, 10, 0.7225, 1],
] as const)("the Wilson interval of %i in %i", ([successes, trials, low, high]) => {
  expect(wilson(successes, trials)).toEqual({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });
});
