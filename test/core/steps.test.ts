import { say } from "../../src/text/sentence.js";
import { describe, expect, it } from "vitest";
import { draftOf } from "../../src/core/step/step.js";
import { answer, fault, finding, numbers, question, report, step, toolsRan } from "./samples.js";
import { compensates, gap, given, grows, rejects, reviews, type Scenario } from "./scenario.js";

const brakes = (t: Scenario) => t.facts.flatMap((fact) => (fact.type === "stepStuck" ? fact.brake : []));
const calls = (t: Scenario) => ["work", "check", "screen", "review"].map((job) => t.begun(job).length);
const draft = (t: Scenario) => t.task.stage?.steps.map(draftOf)[0];
const missingSection = answer("check", report([], "A section is missing."));

describe("steps", () => {
  it("start as soon as their own dependencies have passed", () => {
    const plans = [[step("slow"), step("a"), step("b", { needs: ["a"] }), step("c", { needs: ["slow"] })]];
    const t = given({ plans, stalled: ["work slow"] }).click("approve");
    expect(t.steps).toEqual({ slow: "working", a: "passed", b: "passed", c: "waiting" });
  });

  it("run four at a time", () => {
    const t = given({ plans: [numbers(6).map((n) => step(`s${n}`))], stalled: ["work"] }).click("approve");
    expect(t.begun("work")).toHaveLength(4);
    expect(t.release().waitingOn).toEqual(["result"]);
  });

  it("wait for a free place when they come back from a question", () => {
    const first = { "tools a": [gap], grow: [grows({ questions: [question("Which?")] })] };
    const t = given({
      limits: { stepsAtOnce: 1 },
      plans: [[step("a"), step("b")]],
      first,
      stalled: ["work b"],
    });
    t.click("approve").click("assume");
    expect(t.begun("work a")).toHaveLength(1);
    expect(t.release().waitingOn).toEqual(["result"]);
  });
});

describe("a round", () => {
  it.each([
    ["check", missingSection, [2, 2, 1, 1]],
    ["screen", answer("screen", { faults: [finding("high")] }), [2, 2, 2, 1]],
    ["review", rejects(50), [2, 2, 2, 2]],
  ])("that fails at its %s pays for nothing after it", (job, failure, expected) => {
    expect(calls(given({ first: { [job]: [failure] } }).click("approve"))).toEqual(expected);
  });

  it("needs both reviewers to pass a hard step", () => {
    const t = given({
      plans: [[step("a", { secondReview: true })]],
      first: { review: [reviews({}), rejects(50)] },
    });
    expect(calls(t.click("approve"))).toEqual([2, 2, 2, 4]);
  });

  it.each([
    ["an unmet criterion", { criteria: [{ number: 1, evidence: "No", quote: "", met: false }] }],
    ["a serious issue", { issues: [finding("high")] }],
  ])("fails on %s, whatever the score", (_, verdict) => {
    const t = given({ first: { review: [reviews({ ...verdict, score: 100 })] } }).click("approve");
    expect(t.begun("work")).toHaveLength(2);
  });

  it("passes though the reviewer always finds one more nit", () => {
    const t = given({ always: { review: reviews({ issues: [finding("medium"), finding("low")] }) } }).click(
      "approve",
    );
    expect([t.begun("work").length, t.waitingOn]).toEqual([1, ["result"]]);
  });

  it.each([{ criteria: [] }, { improvement: "" }, { score: 101 }])(
    "does not count the invalid review %j",
    (flaw) => {
      const t = given({ always: { review: reviews(flaw) } }).click("approve");
      expect([t.steps, t.waitingOn]).toEqual([{ a: "reviewing" }, ["fault"]]);
    },
  );

  it("hands rework the three worst issues", () => {
    const issues = (["low", "high", "medium", "low", "high"] as const).map((severity) => finding(severity));
    const t = given({
      first: {
        review: [reviews({ issues })],
        work: [{ type: "toolsAsked", transcript: "t", reach: "workspace" }, fault("lasting")],
      },
    });
    const { open = [], handed = [] } = draft(t.click("approve")) ?? {};
    expect(open.filter(({ id }) => handed.includes(id)).map(({ severity }) => severity)).toEqual([
      "high",
      "high",
      "medium",
    ]);
  });

  it("is stuck after 80 turns, and its half-done work is not judged", () => {
    const t = given({ always: { tools: toolsRan("busy") } }).click("approve");
    expect([calls(t), brakes(t)]).toEqual([
      [160, 0, 0, 0],
      ["outOfTurns", "outOfTurns"],
    ]);
  });

  it("runs the checks again on a reused result, and pays for no review", () => {
    const t = given({
      first: { work: [{ type: "recalled", tree: "old", summary: "As before", score: 80, issues: [] }] },
    });
    expect([calls(t.click("approve")), t.task.set.tree]).toEqual([[1, 1, 0, 0], "old"]);
  });
});

describe("brakes", () => {
  it.each([
    ["outOfRounds", { review: [10, 20, 30, 40].map((score) => rejects(score)) }, 4],
    ["noProgress", { review: [60, 60, 50].map((score) => rejects(score)) }, 3],
    ["sameIssues", { review: [rejects(10), rejects(20, "open")] }, 2],
    ["sameIssues", { check: [missingSection, missingSection] }, 2],
    ["tooManyGaps", { tools: [gap, gap, gap, gap] }, 4],
  ])("stop a step with %s", (brake, first, rounds) => {
    const t = given({ first, stalled: ["compensate"] }).click("approve");
    expect([brakes(t), t.begun("work").length]).toEqual([[brake], rounds]);
  });

  it("are not renewed by a gap that adds a step", () => {
    const done = toolsRan("draft", { end: { kind: "finished", summary: "" } });
    const first = {
      "review a": [10, 20, 30, 40].map((score) => rejects(score)),
      "tools a": [done, done, done, gap],
      grow: [grows({ steps: [step("extra")] })],
    };
    expect(brakes(given({ first, stalled: ["compensate"] }).click("approve"))).toEqual(["outOfRounds"]);
  });

  it("end the work of a reviewer who always finds one more serious issue", () => {
    const t = given({ always: { review: rejects(50) } }).click("approve");
    expect([t.begun("work").length, t.begun("compensate").length, t.waitingOn]).toEqual([
      5,
      1,
      ["diagnosis"],
    ]);
  });
});

describe("a fault", () => {
  it("that passes is retried with backoff eight times, and uses up no round", () => {
    const t = given({ first: { work: numbers(8).map(() => fault("passing")) }, effectMs: 0 }).click(
      "approve",
    );
    expect(t.begun("work").map(({ dueAtMs }) => dueAtMs / 1000)).toEqual([0, 1, 3, 7, 15, 31, 63, 123]);
    expect([t.waitingOn, draft(t)?.round]).toEqual([["fault"], 1]);
    expect(t.click("retry").waitingOn).toEqual(["result"]);
  });

  it("that passes is not retried beyond ten minutes", () => {
    const t = given({ always: { intake: fault("passing") }, effectMs: 6 * 60_000 });
    expect([t.begun("intake").length, t.waitingOn]).toEqual([3, ["fault"]]);
  });

  it.each([
    ["invalid", [{ repair: null }, { repair: "The cause." }]],
    ["cutOff", [{ roomy: false }, { roomy: true }]],
    ["lasting", [{}]],
  ] as const)(
    "that is %s goes to a person with its cause, after the attempts that could help",
    (kind, loops) => {
      const t = given({ always: { intake: fault(kind, "The cause.") } });
      expect(t.begun("intake").map(({ loop }) => loop)).toMatchObject(loops);
      expect(t.hold("fault").choices).toEqual(["retry", "cancel"]);
      expect(say(t.hold("fault").subject.cause)).toContain("The cause.");
    },
  );
});

describe("a stuck step", () => {
  const hopeless = [70, 60, 50, 40, 30].map((score) => rejects(score));
  const diagnosed = () =>
    given({ plans: [[step("a"), step("b", { needs: ["a"] })]], first: { "review a": hopeless } }).click(
      "approve",
    );

  it("is set aside if nothing needs it, the others go on, and the gate is red", () => {
    const t = given({
      plans: [[step("a", { critical: false }), step("b")]],
      first: { "review a": hopeless },
    }).click("approve");
    expect([t.steps, t.begun("compensate"), t.waitingOn]).toEqual([
      { a: "setAside", b: "passed" },
      [],
      ["redGate"],
    ]);
  });

  it("may be given to another role, but only one that writes the same kind of file", () => {
    const compensate = ["coder", "researcher"].map((role) => compensates({ kind: "role", role }));
    const t = given({ first: { review: hopeless.slice(0, 3), compensate } }).click("approve");
    expect(t.task.stage?.steps).toMatchObject([{ role: "researcher", state: { phase: "passed" } }]);
  });

  it("may wait for new steps", () => {
    const first = {
      review: hopeless.slice(0, 3),
      compensate: [compensates({ kind: "steps", steps: [step("help")] })],
    };
    expect(given({ first, stalled: ["work help"] }).click("approve").steps).toEqual({
      a: "waiting",
      help: "working",
    });
  });

  it("comes to a person with what was tried, once the navigator's try has failed", () => {
    const t = diagnosed();
    const { subject } = t.hold("diagnosis");
    expect(subject.rounds.map((ref) => t.read<{ score: number }>(ref).score)).toEqual([70, 60, 50, 40, 30]);
    expect(subject).toMatchObject({ bestScore: 70, dependants: ["b"] });
  });

  it("is tried again with a person's guidance", () => {
    expect(diagnosed().click({ name: "guide", reason: "Use a table" }).steps).toEqual({
      a: "passed",
      b: "passed",
    });
  });

  it("has its best version accepted, not its last, and the result says by whom", () => {
    const t = diagnosed().click("acceptBest");
    const passed = t.facts.find((fact) => fact.type === "stepPassed");
    expect(t.read(passed?.record ?? "")).toMatchObject({ tree: `tree-${t.begun("tools a")[0]?.id}` });
    expect(t.hold("result").subject.overrules).toMatchObject([
      { by: "requester", what: "step", subject: "a" },
    ]);
  });

  it("is skipped with its dependants", () => {
    expect(diagnosed().click("skip").steps).toEqual({ a: "skipped", b: "skipped" });
  });

  it("is replanned, under a new approval", () => {
    const t = diagnosed().click("replan");
    expect([t.steps, t.waitingOn]).toEqual([{}, ["plan"]]);
  });
});
