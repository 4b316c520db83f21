import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { costOf, knownPrices } from "../../src/models/prices.js";
import type { Report } from "../../src/evals/report.js";
import { brief, faultless, finding, json, plan, review, step, work } from "../journeys/scripted-model.js";
import { protocols } from "../support/tiller.js";
import { evalSetting, shipped } from "./eval-vendor.js";

const statuses = ({ runs }: Report) => runs.map(({ status }) => status);
const oneRun = "--tasks parse-duration --arms single --json";

test("the arms differ in who is called, and only review catches a missed edge", async () => {
  const { run, callsOf, vendor, folder } = await evalSetting();
  // That is no Redis, so an eval that used the store of the team would fail.
  const env = { ...protocols.messages(vendor.url), REDIS_URL: `redis://127.0.0.1:${vendor.port}` };
  const { code, report, stderr } = await run("--tasks feed-paging --json", env);
  expect(code, stderr).toBe(0);
  expect(statuses(report)).toEqual(["unusable", "unusable", "usable"]);
  expect(stderr).toMatch(/\[3\/3\] feed-paging\.full\.1: usable/);

  const roles = (arm: string) => callsOf(`feed-paging.${arm}.1`).map(({ label }) => label!.role);
  const [planning, round] = [
    ["navigator-intake", "navigator-plan"],
    ["coder", "code-reviewer"],
  ];
  expect(roles("single")).toEqual(["coder"]);
  expect(roles("no-review")).toEqual([...planning, "coder"]);
  expect(roles("full")).toEqual([...planning, ...round, ...round, "acceptor"]);
  const [agent] = callsOf("feed-paging.single.1");
  const coder = callsOf("feed-paging.full.1")[2]!;
  expect([agent!.model, agent!.toolNames.toSorted()]).toEqual([coder.model, coder.toolNames.toSorted()]);
  expect(agent!.prompt).toContain("README.md");

  const billed = vendor.requests.flatMap(({ usage }) => Object.values(usage!)).reduce((a, b) => a + b);
  const { arms }: Report = report;
  expect(arms.reduce((sum, { mean }) => sum + mean!.tokens, 0)).toBe(billed);
  expect(arms.map(({ mean }) => mean!.rounds)).toEqual([1, 1, 2]);
  expect(readdirSync(join(folder, ".tiller"))).toEqual(["evals"]);

  const again = await run("--tasks feed-paging");
  expect(again.stdout).toMatch(/^full +100% \(1 of 1\) +21% to 100% +2\.0 /m);
  expect(again.stdout).toMatch(/^feed-paging +0 of 1 +0 of 1 +1 of 1$/m);
  expect(again.stdout).toMatch(/^coder +mid +anthropic:/m);
  expect(vendor.requests).toHaveLength(11);
});

test("answers and late constraints reach every arm, and hidden checks reach none", async () => {
  const { run, vendor, script, answer, callsOf } = await evalSetting();
  // Each worker first looks at all that its workspace holds.
  script.instead = (call) =>
    call.label!.role === "writer" && call.label!.turn === 1
      ? { toolCalls: [{ name: "search", input: { pattern: ".", path: "" } }] }
      : answer(call);
  const names = ["expense-summary", "on-call-rota"];
  const { report, stderr } = await run(`--tasks ${names.join()} --json`);
  expect(statuses(report), stderr).toEqual(Array(6).fill("usable"));
  expect(callsOf("expense-summary.single.1")[0]!.prompt).not.toContain("1.24");
  expect(callsOf("on-call-rota.full.1")[0]!.prompt).not.toContain("conference");

  const sent = JSON.stringify(vendor.requests.map(({ body }) => body));
  expect(sent).toContain("R-109");
  for (const { trap } of shipped.filter(({ name }) => names.includes(name))) expect(sent).not.toContain(trap);
  expect(sent).not.toMatch(/hidden-checks|checks\.mjs|amountsIn|onDuty/);
});

test("the requester sees a troubled run to its end, and only the hidden checks judge it", async () => {
  const { run, script, callsOf } = await evalSetting();
  const { reference } = shipped.find(({ name }) => name === "on-call-rota")!;
  script.instead = (sent) => {
    const { role, task, stage, step: id, round } = sent.label!;
    const call = { ...sent, ...sent.label!, nth: 1 };
    if (task.includes(".single.")) return work({}, "There is nothing to write.");
    if (role === "navigator-intake")
      return !callsOf(task).some(({ label }) => label!.role === "quick")
        ? json({ decision: { kind: "quick" } })
        : brief(["define", "build"]);
    if (role === "quick") return { text: "Take turns." };
    if (role === "navigator-plan") return plan([step(`${stage}-${round}`, { risky: stage === "build" })]);
    if (role === "reviewer" && id === "define-1") return review(call, { problem: "Vague.", earlier: "open" });
    if (role === "sceptic" && stage === "build") return json({ risks: [finding("Nobody covers holidays.")] });
    return id.startsWith("change") && role === "writer"
      ? work({ "rota.csv": String(reference.get("rota.csv")) })
      : faultless(call);
  };
  const { report, stderr } = await run("--tasks on-call-rota --arms single,full --json");
  expect(report?.runs, stderr).toMatchObject([
    { failures: ["rota.csv is missing or empty"] },
    { failures: [] },
  ]);
  const calls = callsOf("on-call-rota.full.1").map(({ label }) => label!);
  expect(calls.map(({ role }) => role)).toEqual(expect.arrayContaining(["quick", "navigator-compensate"]));
  const worked = new Set(calls.flatMap(({ role, step }) => (role === "writer" ? step : [])));
  expect([...worked]).toEqual(["define-1", "build-1", "build-2", expect.stringMatching(/^change/)]);
});

test("the cap holds across resumes, and a run that it stops is not run", async () => {
  const { run, vendor, script, answer } = await evalSetting();
  script.instead = (call) => ({ ...answer(call), usage: { outputTokens: 15_000 } });
  const args = "--tasks parse-duration --arms single --repeats 3 --json --max-usd";
  const first = await run(`${args} 0.4`);
  expect([first.code, statuses(first.report)]).toEqual([2, ["unusable", "unusable", "notRun"]]);
  expect(first.report.arms).toMatchObject([{ finished: 2, notRun: 1 }]);
  expect(first.report.spent.microUsd).toBeLessThanOrEqual(400_000);
  expect(first.stderr).toContain("raise --max-usd");

  const second = await run(`${args} 0.4`);
  expect(second.report?.stopped.why, second.stderr).toBe("cap");
  expect(vendor.requests).toHaveLength(2);
  expect((await run(`${args} 1`)).code).toBe(0);
  expect(vendor.requests).toHaveLength(3);
});

test("a model without a price is capped in tokens", async () => {
  const { run, vendor } = await evalSetting();
  const { report, stderr } = await run(`${oneRun} --max-tokens 1000`, protocols.chat(vendor.url));
  expect([statuses(report), vendor.requests]).toEqual([["notRun"], []]);
  expect(stderr).toContain("raise --max-tokens");
});

test("Ctrl-C reports what there is so far", async () => {
  const { start, script, vendor } = await evalSetting();
  script.instead = () => ({ fault: "hang" });
  const program = start(oneRun);
  await expect.poll(() => vendor.requests).toHaveLength(1);
  expect(await program.kill("SIGINT")).toBe(130);
  const report: Report = JSON.parse(program.seen.stdout);
  expect([report.stopped?.why, statuses(report)]).toEqual(["interrupted", ["notRun"]]);
});

test("after kill -9 only the call that was cut off is made again", async () => {
  const { start, run, script, callsOf, vendor } = await evalSetting();
  script.instead = ({ label }) => (label!.role === "navigator-plan" ? { fault: "hang" } : undefined);
  const args = "--tasks parse-duration --arms single,no-review --json";
  const program = start(args);
  await expect.poll(() => callsOf("parse-duration.no-review.1")).toHaveLength(2);
  await program.kill();

  script.instead = undefined;
  const other = await run(`${oneRun} --repeats 2`);
  expect(callsOf("parse-duration.no-review.1")).toHaveLength(2);
  // The call that was cut off is charged too.
  const answered = vendor.requests.map(({ call, usage }) =>
    usage ? costOf(knownPrices[`anthropic:${call!.model}`], usage).microUsd : 0,
  );
  expect(other.report.spent.microUsd).toBeGreaterThan(answered.reduce((sum, cost) => sum + cost));
  expect((await run(args)).code).toBe(0);
  expect(callsOf("parse-duration.single.1")).toHaveLength(1);
  const roles = callsOf("parse-duration.no-review.1").map(({ label }) => label!.role);
  expect(roles).toEqual(["navigator-intake", "navigator-plan", "navigator-plan", "coder"]);
});

test("other models or a changed suite start afresh", async () => {
  const { run, vendor, ownSuite } = await evalSetting();
  const task = ownSuite("parse-duration");
  await run(`--suite suite ${oneRun}`);
  await run(`--suite suite ${oneRun}`, protocols.responses(vendor.url));
  appendFileSync(join(task, "checks.mjs"), 'test("more", () => assert.equal(parseDuration("2s"), 2000));\n');
  await run(`--suite suite ${oneRun}`);
  expect(vendor.requests).toHaveLength(3);
});

test("an outage or a bad key is no verdict on a run, and a model's refusal is", async () => {
  const { run, vendor, script, folder } = await evalSetting();
  const badKey = await run(oneRun, { ...protocols.messages(vendor.url), ANTHROPIC_API_KEY: "other" });
  expect([badKey.code, vendor.requests.length]).toEqual([1, 1]);
  expect(badKey.stderr).toMatch(/rejected the key; check ANTHROPIC_API_KEY\.\n$/);

  writeFileSync(join(folder, "tiller.yml"), "limits: { attemptsPerCall: 2 }");
  script.instead = () => ({ fault: "http", status: 503, retryAfterSeconds: 0 });
  const outage = await run(oneRun);
  expect([outage.code, outage.report.stopped.why, statuses(outage.report)]).toEqual([
    2,
    "outage",
    ["notRun"],
  ]);

  script.instead = () => ({ fault: "refusal" });
  const { report } = await run(oneRun);
  expect(report.runs).toMatchObject([{ status: "unusable", failures: [expect.stringContaining("refused")] }]);
});

test.for([
  ["--json", /^No model is configured: set ANTHROPIC_API_KEY/],
  ["--tasks nothing", /^--tasks has "nothing"; choose from cart-coupons, /],
  ["--repeats 0", /^--repeats is "0"/],
  ["--max-usd lots", /^--max-usd is "lots"/],
] as const)("eval %s says what to put right", async ([args, sentence]) => {
  const { run, folder } = await evalSetting();
  expect(await run(args, {})).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(sentence) });
  expect(readdirSync(folder)).toEqual([]);
});
