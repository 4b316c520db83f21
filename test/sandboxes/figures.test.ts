import { describe, expect, test } from "vitest";
import { failedChecks, reservations } from "../../src/core/evidence/verdict.js";
import { say } from "../../src/text/sentence.js";
import { numbersIn } from "../../src/workspace/checks/shown-figures.js";
import type { SandboxKind } from "../../src/workspace/workspace.js";
import { type Call, edit, lacksNative, run, startTask, write } from "../workspace/task.js";

const script = `import { readFileSync, writeFileSync } from "node:fs";
const rows = readFileSync("_thread/sales.csv", "utf8").trim().split("\\n").slice(1).map((row) => row.split(","));
const total = rows.reduce((sum, row) => sum + Number(row[1]), 0);
writeFileSync("totals.csv", "what,amount\\nall," + total + "\\n");
writeFileSync("sales.figures.json", JSON.stringify({ total, share: { east: rows[0][1] / total } }));
`;
const report =
  "# 1.1 Sales in Q3 2026\n\n[2,000.50](=total), of which [60%](=share.east) is East's 1,200.5.\n";

async function writer(sandbox: SandboxKind = "embedded") {
  const task = await startTask({ sandbox });
  const { workspace } = task;
  workspace.threadFiles["sales.csv"] = workspace.blobs.addBytes(
    Buffer.from("region,amount\nEast,1200.5\nWest,800\n"),
  );
  const documents = { formats: [], language: "English", hasTables: true, said: ["The target is 2,500."] };
  return async (...calls: Call[]) => {
    await task.batch(calls, { writes: "document" });
    const checked = await task.check({ documents });
    const failed = failedChecks(checked, { byTester: false }).map(
      (one) => `${one.location}: ${say(one.problem)}`,
    );
    return { ...checked, failed: failed.join("\n"), changes: await task.changes() };
  };
}

const draft = [write("sales.figures.mjs", script), run("node sales.figures.mjs"), write("report.md", report)];

describe.for(["embedded", "native"] as const)("in the %s sandbox", async (sandbox) => {
  test.skipIf(sandbox === "native" && (await lacksNative()))("figures are computed again", async () => {
    const checked = await (await writer(sandbox))(...draft);
    expect(checked.failed).toBe("");
    expect(checked.changes).toContain("added document sales.figures.mjs");
    expect(checked.figures).toEqual({
      scripts: [{ path: "sales.figures.mjs", ignoresData: false }],
      recomputed: { count: 2, first: ["2,000.50 (total)", "60% (share.east)"] },
      tables: { count: 1, first: ["totals.csv"] },
      typed: { count: 1, first: ["1,200.5"] },
    });
  });
});

test("a mistyped figure, an unfounded one and an edited table each go back", async () => {
  const { failed } = await (await writer())(
    ...draft,
    write("report.md", "[2,005.00](=total) of 2,500, or 80.02%, [7](=none) and [450](=).\n"),
    write("other.md", "[3](=two words)\n"),
    edit("totals.csv", "2000.5", "2100.5"),
  );
  expect(failed).toMatch(/report\.md: It shows 2,005\.00 for total, but the script gives 2000\.5\./);
  expect(failed).toContain("from no script and no source: 80.02%.");
  expect(failed).toMatch(/other\.md: .* is not read as a figure/);
  expect(failed).toContain('Line 2 of totals.csv is "all,2100.5", but running the script gives "all,2000.5"');
});

test("figures with no script behind them go back, and quoted ones do not", async () => {
  const { failed } = await (await writer())(
    write("sales.figures.json", '{"total":2000.5}'),
    write("report.md", "[2,000.5](=total). West sold 800 in 12 weeks.\n"),
    write("totals.csv", "what,amount,weeks\nall,2000.5,12\nWest,800,12\n"),
  );
  expect(failed.split("\n")).toEqual([
    expect.stringContaining("report.md: No script gives a figure named total"),
    expect.stringContaining(
      "totals.csv: No script writes this table, and these figures are in no source: 2000.5.",
    ),
  ]);
});

test("a script cannot read back a typed figure, and one that ignores the data is not taken as proof", async () => {
  const check = await writer();
  const copying = 'import fs from "node:fs"; fs.copyFileSync("typed.json", "a.figures.json");';
  const copied = await check(
    write("typed.json", '{"n":5}'),
    write("a.figures.mjs", copying),
    run("node a.figures.mjs"),
  );
  expect(copied.failed).toMatch(/a\.figures\.mjs: It fails when Tiller runs it/);

  const constant = `import fs from "node:fs"; fs.writeFileSync("a.figures.json", '{"n":5}');`;
  const made = await check(write("a.figures.mjs", constant));
  expect(made.failed).toBe("");
  expect(reservations(made).map((text) => say(text))).toEqual([
    expect.stringContaining("nothing shows that it computes them"),
  ]);
});

test("a script that reads the data and prints constants recomputes nothing", async () => {
  const printing = `import fs from "node:fs"; fs.readFileSync("_thread/sales.csv");
    fs.writeFileSync("a.figures.json", '{"total":9000}');`;
  const made = await (await writer())(
    write("a.figures.mjs", printing),
    run("node a.figures.mjs"),
    write("report.md", "[9,000](=total)\n"),
  );
  expect(made.figures).toMatchObject({ recomputed: { count: 0 }, typed: { first: ["9,000"] } });
  expect(reservations(made)).toHaveLength(1);
});

test.each([
  ["throws", 'throw new Error("Rows are missing.")'],
  ["stops without a word", "process.exit(0)"],
])("a script that prints constants, and %s on other data, recomputes nothing", async (_, stop) => {
  const printing = `import fs from "node:fs";
    if (fs.readFileSync("_thread/sales.csv", "utf8").trim().split("\\n").length !== 3) ${stop};
    fs.writeFileSync("a.figures.json", '{"total":9000}');
    fs.writeFileSync("totals.csv", "total\\n9000\\n");`;
  const made = await (await writer())(
    write("a.figures.mjs", printing),
    run("node a.figures.mjs"),
    write("report.md", "[9,000](=total)\n"),
  );
  expect(made.figures).toMatchObject({ recomputed: { count: 0 }, tables: { count: 0 } });
  expect(reservations(made)).toHaveLength(1);
});

test("an honest script that needs every row is still shown to compute", async () => {
  const needy = script.replace(
    "{ total,",
    '{ total, goal: 9000, n: rows.find((row) => row[0] === "East")[1] - rows.find((row) => row[0] === "West")[1],',
  );
  const made = await (await writer())(
    write("sales.figures.mjs", needy),
    run("node sales.figures.mjs"),
    write("report.md", "[2,000.5](=total), [9,000](=goal)\n"),
  );
  expect([made.failed, reservations(made)]).toEqual(["", []]);
  expect(made.figures).toMatchObject({
    recomputed: { first: ["2,000.5 (total)"] },
    typed: { first: ["9,000"] },
  });
});

test("a constant among computed figures is not listed as recomputed, and a largest value is", async () => {
  const mixed = script.replace(
    "{ total,",
    "{ total, goal: 9000, most: Math.max(...rows.map((row) => row[1])),",
  );
  const made = await (await writer())(
    write("sales.figures.mjs", mixed),
    run("node sales.figures.mjs"),
    write("report.md", "[2,000.5](=total), [9,000](=goal), [1,200.5](=most)\n"),
  );
  expect([made.failed, reservations(made)]).toEqual(["", []]);
  expect(made.figures).toMatchObject({
    recomputed: { first: ["2,000.5 (total)", "1,200.5 (most)"] },
    typed: { first: ["9,000"] },
  });
});

test("a file that does not render is a failed check", async () => {
  const { failed } = await (await writer())(write("report.md", "![Trend](trend.vl.json)\n"));
  expect(failed).toMatch(/report\.md: It shows trend\.vl\.json, which is no file/);
});

test("dates, names and ordinals are no figures", () => {
  const text =
    "On 2026-07-01 at 10:30, July 3, Q3, SKU-1001, v1.2.3, the 3rd, 2026 年 7 月，第 2 名：120，340 and $1.5 million, -3.5%, 12.3万, USD450";
  expect(numbersIn(text)).toEqual(["120", "340", "$1.5 million", "-3.5%", "12.3万", "450"]);
});
