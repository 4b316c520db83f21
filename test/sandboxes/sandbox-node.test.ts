import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { countTests } from "../support/count-tests.js";
import { openSandboxes } from "../../src/workspace/sandbox/open.js";
import { cutMiddle } from "../../src/workspace/cut.js";

const { embedded } = await openSandboxes();

async function run(command: string, files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sandbox-node-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const request = { folder, command, timeoutMs: 60_000, memoryMb: 500, diskMb: 1024 };
  return { folder, ...(await embedded.run(request, new AbortController().signal)) };
}

test("tests get the same verdicts as on real Node", async () => {
  const { folder, output, exitCode } = await run("node --test", {
    "sum.cjs": "exports.sum = (a, b) => a + b;",
    "a.test.mjs": `import test, { describe, it, before, beforeEach, afterEach, after } from "node:test";
      import assert from "node:assert/strict";
      import { setTimeout as sleep } from "node:timers/promises";
      import { sum } from "./sum.cjs";
      const seen = [];
      describe("outer", () => {
        before(() => seen.push("before"));
        beforeEach(async () => { await sleep(2); seen.push("each"); });
        afterEach(() => seen.push("done"));
        after(() => seen.push("after"));
        it("adds", () => assert.equal(sum(1, 2), 3));
        describe("inner", () => {
          it("differs", () => assert.deepEqual(new Map([[1, [2]]]), new Map([[1, ["2"]]])));
          it("rejects", () => assert.rejects(async () => { throw new RangeError("far"); }, { name: "RangeError", message: /far/ }));
        });
      });
      test("hooks ran in order", () => assert.equal(seen.join(), "before,each,done,each,done,each,done,after"));
      test("parent", async (t) => { await t.test("fails late", async () => { await sleep(2); assert.throws(() => {}); }); });
      test("callback", (t, done) => { setTimeout(done, 2); });
      test("slow", { timeout: 5 }, () => sleep(300));
      test.skip("skipped", () => assert.fail());
      test.todo("planned");`,
  });
  const real = spawnSync(process.execPath, ["--test", "--test-reporter=tap"], {
    cwd: folder,
    encoding: "utf8",
  });
  const expected = {
    passed: 4,
    skipped: 2,
    failed: ["outer > inner > differs", "parent > fails late", "slow"],
  };
  expect([exitCode, countTests(output, [])]).toEqual([1, expected]);
  expect([real.status, countTests(real.stdout, [])]).toEqual([1, expected]);
});

test("a TypeScript script imports, waits, reads a CSV file and writes its result", async () => {
  const result = await run("node main.ts 2 && cat total.txt", {
    "data.csv": "name,cost\né,3\n中,4\n",
    "sum.ts": "export const sum = async (all: number[]): Promise<number> => all.reduce((a, b) => a + b);",
    "main.ts": `import { readFile, writeFile } from "node:fs/promises";
      import { sum } from "./sum.ts";
      const rows = (await readFile(new URL("./data.csv", import.meta.url), "utf8")).trim().split("\\n").slice(1);
      await new Promise((resolve) => setTimeout(resolve, 5));
      await writeFile("total.txt", rows[1]![0] + (await sum(rows.map((row) => Number(row.split(",")[1])))) * Number(process.argv[2]));`,
  });
  expect(result).toMatchObject({ exitCode: 0, output: "中14" });
});

test.each([
  [
    "a rejection that nothing handles",
    `\nasync function main() { await 1; throw new Error("lost"); }\nmain();`,
    1,
    /lost\n.*main\.ts:2/,
  ],
  ["an error in a timer", `setTimeout(() => { throw new Error("late"); });`, 1, /late/],
  ["an exit", `try { process.exit(4); } catch {} console.log("after");`, 4, /^$/],
  ["a package", `import "left-pad";`, 1, /has no packages/],
  ["an import without its extension", `import "./main";`, 1, /with its own extension/],
  ["a module that is not there", `import "node:net";`, 1, /has no node:net/],
  ["a syntax error", "const = 1;", 1, /main\.ts:1:6/],
])("%s ends the script and says why", async (_name, source, exitCode, output) => {
  expect(await run("node main.ts", { "main.ts": source })).toMatchObject({
    exitCode,
    output: expect.stringMatching(output),
  });
});

test("a test file that cannot load fails, and the others still run", async () => {
  const files = {
    "a.test.ts": "throw new Error();",
    "b.test.ts": `import test from "node:test"; test("b", () => {});`,
  };
  expect(countTests((await run("node --test", files)).output, [])).toEqual({
    passed: 1,
    skipped: 0,
    failed: ["a.test.ts"],
    broke: ["a.test.ts"],
  });
});

test("cutMiddle keeps both ends and whole characters within the limit", () => {
  expect(cutMiddle("short", 5)).toBe("short");
  for (let max = 40; max < 48; max++) {
    const cut = cutMiddle(`a${"😀".repeat(100)}z`, max);
    expect(cut).toMatch(/^a😀+\n\[\.\.\. \d+ characters cut \.\.\.\]\n😀+z$/u);
    expect(cut.length).toBeLessThanOrEqual(max);
  }
});
