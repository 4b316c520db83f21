import { expect, test } from "vitest";
import type { CheckReport } from "../../../src/core/evidence/check.js";
import { pingsOf } from "../../../src/playground/slack/reach.js";
import { validateMessage } from "../../../src/playground/slack/validate.js";
import { cardsOf, statusStamp } from "../../../src/slack/cards/cards.js";
import { readClick } from "../../../src/slack/cards/controls.js";
import { refusalText } from "../../../src/slack/cards/refusal.js";
import { checked } from "../../core/samples.js";
import { brief, buttonsOf, DrivenTask, plan, requester, step, teammate, wordsOf } from "./driven-task.js";

const clean: CheckReport = { files: [], runs: [], sensitive: [] };
const criteria = [{ number: 1, evidence: "Section 2 says so", quote: "" }];
const passing = {
  criteria: criteria.map((row) => ({ ...row, met: true })),
  earlierIssues: [],
  issues: [],
  improvement: "Shorter",
  score: 91,
  misquoted: [],
};
const assessment = {
  summary: "Done",
  misquoted: [],
  criteria: criteria.map((row) => ({ ...row, status: "met" as const })),
};

function passStep(driven: DrivenTask, report = clean) {
  return driven
    .answer("work", { summary: "Done" })
    .answer("check", checked(report))
    .answer("screen", { faults: [] })
    .answer("review", passing);
}

function approved(briefed = brief(), steps = [step("policy")]) {
  const driven = new DrivenTask().propose(plan(steps), briefed);
  driven.choose("plan", { name: "approve" });
  return driven;
}

async function filesOf(driven: DrivenTask) {
  return (await driven.thread())
    .flatMap((shown) => (shown.kind === "upload" ? shown.files : []))
    .map(({ bytes }) => bytes.toString());
}

test("the first plan card shows all that Approve covers, and names the decider once", async () => {
  const route = (["design", "build"] as const).map((stage) => ({
    stage,
    goal: `Goal of ${stage}`,
    steps: 9,
  }));
  const checks = [{ kind: "tests" as const, command: "node --test **/*.test.js" }];
  const driven = new DrivenTask().propose(
    plan([step("policy", { checks })], { risks: ["Half days"], lessons: ["Count working days"] }),
    brief({ route, repository: "payroll", assumptions: ["One country"], outOfReach: ["The web"] }),
  );
  const card = await driven.card(driven.hold("plan").id);
  for (const words of [
    "One country",
    "The web",
    "payroll",
    "Goal of build",
    "node --test **/*.test.js",
    "Half days",
    "Count working days",
    "Estimate: $4.60",
    "grants: $9.20",
  ]) {
    expect(wordsOf(card)).toContain(words);
  }
  expect(wordsOf(card).split(`@${requester.id}`)).toHaveLength(2);
  expect(card.text).toContain(`<@${requester.id}>`);
  expect([...buttonsOf(card).keys()]).toEqual(["Approve", "Approve all stages", "Reject", "Edit", "Cancel"]);
});

test("the status card shows no work under way while the task is paused", async () => {
  const driven = approved();
  expect(wordsOf(await driven.card("status"))).toContain("working, round 1");
  driven.apply({ type: "paused", by: requester });
  expect(wordsOf(await driven.card("status"))).toMatch(/Write policy\s+paused/);
});

test("a settled card keeps its key and content, and the next version says what changed", async () => {
  const driven = new DrivenTask().propose(plan([step("policy"), step("form")]));
  const id = driven.choose("plan", { name: "reject", reason: "No form, please" });
  driven.answer("intake", { decision: { kind: "brief", brief: brief() } });
  driven.answer("plan", plan([step("policy", { criteria: ["Short"] }), step("faq")]));
  const settled = await driven.card(id);
  expect(buttonsOf(settled).size).toBe(0);
  expect(wordsOf(settled)).toMatch(
    new RegExp(`@${requester.id} rejected this.No form, please.*Write form`, "s"),
  );
  expect(wordsOf(await driven.card(driven.hold("plan").id))).toContain(
    "Changed: Write policy (criteria)Added: Write faqRemoved: Write form",
  );
});

test("after two rejections the card asks for edits", async () => {
  const driven = new DrivenTask().propose(plan([step("policy")]));
  driven.choose("plan", { name: "reject", reason: "No" });
  driven.answer("intake", { decision: { kind: "brief", brief: brief() } });
  driven.answer(
    "plan",
    plan([step("renamed", { title: "Write policy", action: "Draft policy.", outputs: ["policy.md"] })]),
  );
  expect(wordsOf(await driven.card(driven.hold("plan").id))).toContain("The steps are the same.");
  driven.choose("plan", { name: "reject", reason: "Still no" });
  const card = await driven.card(driven.hold("plan").id);
  expect(wordsOf(card)).toContain("edit the steps");
  expect([...buttonsOf(card).keys()]).toEqual(["Edit", "Cancel"]);
});

test("a plan of 20,000 characters arrives whole, with working buttons, also after a long rejection", async () => {
  const steps = Array.from({ length: 10 }, (_, i) =>
    step(`s${i}`, { action: `${"word ".repeat(400)}end-${i}` }),
  );
  const driven = new DrivenTask().propose(plan(steps));
  const { id } = driven.hold("plan");
  const card = await driven.card(id);
  const [whole] = await filesOf(driven);
  expect(validateMessage(card)).toBeUndefined();
  expect(wordsOf(card)).toMatch(/Write s9.*Estimate.*attached file plan-/s);
  for (const { action } of steps) expect(whole).toContain(action);
  expect(readClick(buttonsOf(card).get("Approve"))).toEqual({
    kind: "event",
    taskId: driven.task.id,
    event: { type: "holdSettled", holdId: id, choice: { name: "approve" } },
  });

  const reason = "no ".repeat(1000);
  driven.choose("plan", { name: "reject", reason });
  expect(validateMessage(await driven.card(id))).toBeUndefined();
  expect(await filesOf(driven)).toEqual([whole, reason]);
});

test("a Chinese plan with bold, nested lists and a table has no stray markup", async () => {
  const summary =
    "**目标：**制定请假制度。\n\n- **「经理」**审批\n  - 三天以内\n\n| 天数 | 审批人 |\n|---|---|\n| 3 | 经理 |";
  const driven = new DrivenTask().propose(
    plan([step("policy", { title: "起草**（初稿）**制度" })], { summary }),
  );
  const words = wordsOf(await driven.card(driven.hold("plan").id));
  expect(words).toMatch(/目标：制定请假制度。「经理」审批三天以内天数: 3 · 审批人: 经理.*起草（初稿）制度/s);
  expect(words).not.toMatch(/[*|]|--/);
});

test("after 200 progress updates the status card is within limits, and the result follows its files", async () => {
  const steps = Array.from({ length: 30 }, (_, i) =>
    step(`s${i}`, { title: "长".repeat(200), needs: i ? [`s${i - 1}`] : [] }),
  );
  const driven = approved(brief(), steps);
  const stamps = new Set<string>();
  for (const _ of steps) {
    const updates = [
      ...(["paused", "resumed", "paused", "resumed"] as const).map(
        (type) => () => driven.apply({ type, by: requester }),
      ),
      () => driven.answer("work", { summary: "Done" }),
      () => driven.answer("check", checked(clean)),
      () => driven.answer("screen", { faults: [] }),
      () => driven.answer("review", passing),
    ];
    for (const update of updates) {
      update();
      stamps.add(statusStamp(driven.task));
      expect(validateMessage(await driven.card("status"))).toBeUndefined();
    }
  }
  expect(wordsOf(await driven.card("status")).match(/passed in 1 round, score 91/g)).toHaveLength(30);
  driven.answer("test", checked(clean)).answer("doubt", { risks: [] }).answer("assess", assessment);
  const { id } = driven.hold("result");
  expect(stamps.size).toBeGreaterThan(150);
  expect((await driven.thread()).slice(-2).map(({ key }) => key)).toEqual([`${id}:files`, `${id}`]);
});

test("the stamp ignores what the status card does not show, and posts are read once", async () => {
  const driven = approved();
  const before = statusStamp(driven.task);
  for (const effect of driven.task.effects) driven.start(effect);
  expect(statusStamp(driven.task)).toBe(before);
  await cardsOf(driven.source);
  const { reads } = driven;
  await cardsOf(driven.source);
  expect(driven.reads).toBe(reads);
});

test("unpriced tokens are shown as tokens", async () => {
  const words = wordsOf(await new DrivenTask().read({ microUsd: 0, unpricedTokens: 12_345 }).card("status"));
  expect(words).toContain("Spent 12.3K tokens of 2M tokens");
  expect(words).not.toContain("$");
});

test("an outdated result's files are not delivered", async () => {
  const driven = passStep(approved()).answer("test", checked(clean)).answer("assess", assessment);
  const { id } = driven.hold("result");
  expect(await filesOf(driven)).toEqual(["Delivered"]);
  driven.choose("greenGate", { name: "sendBack", stage: 0, reason: "Start over" });
  expect(await filesOf(driven)).toEqual([]);
  expect(wordsOf(await driven.card(id))).toContain("outdated");
});

test("a result says when its code was never tested", async () => {
  const driven = new DrivenTask(undefined, { ...new DrivenTask().rules, repositories: {} });
  driven
    .propose(plan([step("cache", { role: "coder" })]), brief({ result: "code" }))
    .choose("plan", { name: "approve" });
  const changes = [{ path: "cache.js", kind: "code", status: "added" }] as const;
  passStep(driven)
    .answer("test", checked(clean, { changes: [...changes] }))
    .answer("assess", assessment);
  expect(wordsOf(await driven.card(driven.hold("result").id))).toContain(
    "No tests or checks were run on this code.",
  );
});

test("a red gate shows runs as they were, the result says who overruled it, and an action names its approvers", async () => {
  const run = { kind: "operator" as const, exitCode: 1, tests: null, onBase: null, output: "" };
  const runs = [
    { ...run, command: "lint", exitCode: 0 },
    { ...run, command: "types", onBase: { exitCode: 1, failed: [] } },
    { ...run, command: "unit", tests: { passed: 3, skipped: 0, failed: ["rounds up"] } },
  ];
  const driven = approved(brief({ result: "code", repository: "hr-portal", actions: ["deploy"] }), [
    step("fix", { role: "coder" }),
  ]);
  passStep(driven).answer("test", checked({ files: [], runs, sensitive: ["ci.yml"] }));
  const gate = await driven.card(driven.hold("redGate").id);
  expect(wordsOf(gate)).toMatch(
    /lint · succeeded, uncounted.*types · fails with and without.*cannot tell whether the change added.*unit · 3 passed, 1 failed: rounds up.*ci\.yml/s,
  );
  expect([...buttonsOf(gate).keys()]).toEqual(["Have it fixed", "Overrule", "Send back", "Pause", "Cancel"]);

  driven.choose("redGate", { name: "overrule", reason: "Known flake" });
  driven.answer("assess", assessment);
  expect(wordsOf(await driven.card(driven.hold("result").id))).toContain(
    `@${requester.id} overruled the red build gate: Known flake`,
  );

  driven.choose("result", { name: "acceptAnyway" });
  const action = await (await cardsOf({ ...driven.source, actionApprovers: { deploy: ["S0OPS"] } }))
    .at(-1)
    ?.render();
  if (action?.kind !== "message") throw new Error("The action has no card.");
  expect(wordsOf(action)).toMatch(/\.\/deploy\.sh staging.*hr-portal at 0123456789ab/s);
  expect(pingsOf(action)).toEqual(["S0OPS"]);
});

test("a lost thread is reported to the requester directly", async () => {
  const driven = new DrivenTask();
  driven.apply({ type: "threadLost", cause: "The channel was archived." });
  expect((await driven.thread()).at(-1)).toMatchObject({ kind: "direct", person: requester.id });
});

test("a refusal says who can decide, or who did", () => {
  const refused = { task: new DrivenTask().task, approvers: ["S0LEADS"], actionApprovers: [], closure: null };
  expect(pingsOf(refusalText({ reason: "notDecider" }, refused))).toEqual([requester.id, "S0LEADS"]);
  const closure = { how: "settled", choice: "approve", by: teammate.id, detail: "" } as const;
  expect(wordsOf(refusalText({ reason: "closed", holdId: 1 }, { ...refused, closure }))).toContain(
    `@${teammate.id} approved this.`,
  );
});

test.each([
  null,
  {},
  { action_id: "choose:launch", value: "t:1" },
  { action_id: "choose:approve", value: "t:" },
])("%j is no click", (action) => expect(readClick(action)).toBeNull());
