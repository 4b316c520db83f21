import { expect, test } from "vitest";
import { citationProblem } from "../../src/core/evidence/citation.js";
import { assessJob } from "../../src/jobs/assess.js";
import { documentCitations } from "../../src/jobs/document-citations.js";
import { checkWithEarlier } from "../../src/jobs/inputs/checked-files.js";
import { expectationsOfGate } from "../../src/jobs/inputs/expectations.js";
import { reviewJob } from "../../src/jobs/review.js";
import { plainText } from "../../src/slack/cards/lines.js";
import { sourceLines } from "../../src/slack/cards/sources.js";
import { en } from "../../src/text/en/index.js";
import { Observer } from "../../src/workspace/checks/observer.js";
import { FileSet } from "../../src/workspace/file-set.js";
import { pullRequestBody } from "../../src/workspace/reports.js";
import { assessment, finding, step } from "../core/samples.js";
import { given, reviews } from "../core/scenario.js";
import { remove, signal, startTask, write } from "../workspace/task.js";

const page = "https://vendor.test/prices";

/** A job's context over these files. The task has read one page. */
async function contextWith(files: Record<string, string>, writes = "document") {
  const work = await startTask({ sandbox: "embedded" });
  await work.batch(
    Object.entries(files).map(([path, text]) => write(path, text)),
    { writes },
  );
  const { workspace, workspaces, tree } = work;
  const { blobs } = workspace;
  const text = blobs.addBytes(Buffer.from("A desk costs $12 a day."));
  const state = { phase: "reviewing", draft: { base: null, tree, checked: null }, first: null };
  const spec = blobs.add({ steps: [step("policy")] });
  const task = {
    brief: { result: "document", size: { name: "small" } },
    sources: [blobs.add([{ kind: "page", name: page, title: "", text, readAtMs: 0 }])],
    material: null,
    calls: [],
    set: { tree, deliverables: ["policy.md"] },
    stage: {
      phase: { name: "working" },
      steps: [{ id: "policy", origin: "plan", delivers: [], spec, state }],
    },
  };
  return { task, blobs, workspace, workspaces };
}

async function citationsOf(files: Record<string, string>, writes?: string) {
  const context = await contextWith(files, writes);
  const { tree } = context.task.set;
  return documentCitations(context, tree, await context.workspaces.changes(context.workspace, null, tree));
}

test.each([
  ["a date after it", "1", (quote) => `${page} "${quote}" (read in May)`],
  ["a title before it", "1", (quote) => `Vendor's prices, ${page} "${quote}"`],
  ["its quotation first", "1", (quote) => `"${quote}", ${page}`],
  ["a word for its label", "vendor", (quote) => `${page} "${quote}"`],
])("a footnote with %s is checked", async (_, label, note) => {
  const cited = (quote: string) =>
    citationsOf({ "policy.md": `It is cheap.[^${label}]\n\n[^${label}]: ${note(quote)}\n` });
  expect(await cited("costs $5")).toMatchObject([{ number: 1, claim: "It is cheap.", found: null }]);
  expect(await cited("costs $12")).toMatchObject([{ found: { url: page } }]);
});

test.each(["Desk Market Report, 2026", 'Smith, "A Book"', "notes.md"])(
  "a footnote that code cannot check is counted as such: %s",
  async (note) => {
    const text = `Cheap.[^1] Loved.[^2]\n\n[^1]: ${page} "costs $12"\n[^2]: ${note}\n`;
    const citations = await citationsOf({ "policy.md": text });
    const shown = plainText(sourceLines(citations, [], en));
    expect(shown).toContain("Tiller confirmed 1 of 2 footnotes");
    expect(shown).toContain(`Not checked: [2] ${note}`);
    expect(citations?.map(citationProblem)).toEqual([null, null]);
  },
);

test("prose in the patch is no source for itself", async () => {
  const citations = await citationsOf(
    { "README.md": 'It is safe.[^1]\n\n[^1]: README.md "It is safe"\n' },
    "code",
  );
  expect(citations).toMatchObject([{ found: null }]);
});

test.each([
  ["the acceptor", assessJob, { status: "met" }],
  ["a small task's reviewer", reviewJob, { met: true }],
])("%s cannot meet a criterion with a note that is not delivered", async (_, job, verdict) => {
  const context = await contextWith({
    "policy.md": "Managers approve.\n",
    "notes.md": "Ask a week ahead.\n",
  });
  const criteria = ["Managers approve", "a week ahead"].map((quote, i) => ({
    number: i + 1,
    evidence: "Seen",
    quote,
    ...verdict,
  }));
  const verdicts = { criteria, summary: "", earlierIssues: [], issues: [], improvement: "None", score: 90 };
  const judged = await job.answer(
    context,
    { kind: "review", step: "policy" },
    { text: JSON.stringify(verdicts) },
  );
  expect(judged.value.misquoted).toEqual([2]);
});

test("a follow-up keeps the tests that pushed work promised, and none of its excuses", async () => {
  const { blobs } = (await startTask({ sandbox: "embedded" })).workspace;
  const tests = { mustPass: ["evicts"], changing: ["cache"], fixesBug: true };
  const record = blobs.add({ base: null, tree: null, summary: null, checked: null, rounds: [] });
  const t = given().click("approve").click("accept");
  const gate = t.read(t.task.closed[0].summary);
  const [passed] = gate.steps;
  const steps = [
    { ...passed, spec: blobs.add({ steps: [step("a", { tests })] }), state: { ...passed.state, record } },
  ];
  const closed = [{ summary: blobs.add({ ...gate, steps }) }];
  const after = (pushedStages: number) =>
    expectationsOfGate({ blobs, task: { closed, stage: null, git: { pushedStages } } });
  expect(await after(0)).toMatchObject({ mustPass: ["evicts"], changing: ["cache"], beforeFixes: [null] });
  expect(await after(1)).toMatchObject({ mustPass: ["evicts"], changing: [], beforeFixes: [] });
});

test("a later step can neither break a checked file nor remove a delivered one unnoticed", async () => {
  const work = await startTask({ sandbox: "embedded" });
  const { workspace, workspaces } = work;
  const { blobs } = workspace;
  await work.batch([write("a.json", "{}"), write("a.md", "Rules\n")], { writes: "document" });
  const before = work.tree;
  await work.batch([write("a.json", "{"), remove("a.md")], { writes: "document" });
  const spec = blobs.add({
    steps: [step("a", { checks: [{ kind: "format", path: "a.json", format: "json" }] })],
  });
  const task = {
    ...given().task,
    brief: null,
    material: null,
    requests: [],
    set: { tree: before, deliverables: ["a.md"] },
    stage: { steps: [{ id: "a", origin: "plan", spec, state: { phase: "passed" } }] },
  };
  const request = { tree: work.tree, outputs: [], checks: [], operatorChecks: false };
  const { report, earlier } = await checkWithEarlier(
    { task, blobs, workspace, workspaces },
    request,
    before,
    signal,
  );
  const failed = ({ files }) => files.filter(({ problem }) => problem).map(({ path }) => path);
  expect([failed(report), failed(earlier)]).toEqual([["a.json"], ["a.md"]]);
});

test("what changed is shown without a binary file's bytes", async () => {
  const work = await startTask({ sandbox: "embedded" });
  const { files } = await work.workspaces.checkOut(work.workspace, null);
  files.write("logo.png", Buffer.of(137, 0, 1, 2), "document", false);
  const diff = await work.workspaces.diff(work.workspace, null, files.save(), ["document"]);
  expect([diff.includes("logo.png"), diff.includes("GIT binary patch")]).toEqual([true, false]);
});

test("a failure on the base excuses only the task that saw it", async () => {
  const exitCodes = [1, 0];
  const observer = new Observer({
    runFresh: async () => ({ exitCode: exitCodes.shift(), output: "", reports: [] }),
  });
  const seenBy = async (taskId: string) => {
    const files = new FileSet({ taskId, base: null, sandbox: "embedded", threadFiles: {} }, null, []);
    return (await observer.onBase(files, { command: "npm test" }, signal)).exitCode;
  };
  expect([await seenBy("A"), await seenBy("A"), await seenBy("B"), await seenBy("C")]).toEqual([1, 1, 0, 0]);
});

test("a pull request holds each open finding, and what was not shown", async () => {
  const issues = [finding("low", "res.redirect has the same bug")];
  const t = given({ always: { review: reviews({ issues }), assess: assessment(1, "unverified") } });
  t.click("approve").click("acceptAnyway");
  const body = await pullRequestBody(t.task, { read: async (ref) => t.read(ref) });
  expect(body).toMatch(/Criterion 1 could not be verified[^]*res\.redirect has the same bug/);
});
