import { describe, expect, it } from "vitest";
import { earlierChecks } from "../../src/core/step/earlier-checks.js";
import { guidanceOf } from "../../src/jobs/inputs/step.js";
import {
  answer,
  brief,
  checked,
  finding,
  question,
  report,
  requester,
  step,
  teammate,
  testRun,
} from "./samples.js";
import { asks, gap, given, grows, hears, rejects, reviews, type Scenario } from "./scenario.js";

const conflict = (severity: "high" | "medium") => answer("recheck", { risks: [finding(severity)] });
const neverPasses = rejects(50, "open");

describe("a step's check", () => {
  const failing = (kind) =>
    report([testRun([], { kind, exitCode: 1, tests: null, onBase: { exitCode: 1, failed: [] } })]);

  it.each([
    ["alone", report()],
    ["as a check of the repository too", failing("operator")],
  ])("that fails on the base too is listed once, when it runs %s", (_, own) => {
    const test = answer("test", checked(own, { earlier: failing("command") }));
    const { subject, choices } = given({ always: { test } }).click("approve").hold("result");
    expect([subject.notShown.length, choices[0]]).toEqual([1, "acceptAnyway"]);
  });

  it("does not give way to that of a step which nobody approved", () => {
    const length = (max: number) => ({ kind: "length", path: "a.md", unit: "words", min: 0, max });
    const passed = [
      step("a", { checks: [length(100)] }),
      { ...step("x", { checks: [length(900)] }), origin: "growth" },
    ];
    const changes = [{ path: "a.md", kind: "document", status: "added" }];
    expect(earlierChecks(passed, [], changes, []).soft).toEqual([length(100), length(900)]);
  });
});

describe("a plan that was approved in advance", () => {
  it.each([
    [[], ["result"]],
    [["cache"], ["plan"]],
  ])("waits for a click if it lets tests change: %j", (changing, waitingOn) => {
    const tests = { mustPass: [], changing, fixesBug: false };
    const t = given({
      brief: brief(["design", "build"], { result: "code" }),
      plans: [[step("a")], [step("b", { role: "coder", tests })]],
    });
    expect(t.click("approveAll").waitingOn).toEqual(waitingOn);
  });
});

describe("a correction", () => {
  it("is held against a result that was being fetched for reuse", () => {
    const recalled = { type: "recalled", tree: "cached", summary: "Done", score: 90, issues: [] } as const;
    const t = given({ first: { work: [recalled] }, stalled: ["work"] }).click("approve");
    t.steer("Until the 14th", "nothing").release();
    expect([t.begun("review").length, t.waitingOn]).toEqual([1, ["result"]]);
  });

  it("is held against a best version that predates it", () => {
    const t = given({ always: { review: neverPasses, recheck: conflict("high") } }).click("approve");
    expect(t.steer("Until the 14th", "nothing").click("acceptBest").waitingOn).toEqual(["redGate"]);
  });

  it("given to a stuck step outlives the navigator's next guidance", async () => {
    const t = given({ always: { review: neverPasses } }).click("approve");
    t.script("tools", gap).click({ name: "guide", reason: "Until the 14th" });
    const context = { blobs: { read: async (ref) => t.read(ref) } };
    expect(await guidanceOf(context, t.task.stage.steps[0].state.draft)).toBe("Until the 14th\n\nGo on");
  });

  it("given as the reason to reject a plan is held against the stages before it", () => {
    const t = given({ brief: brief(["design", "build"]), always: { recheck: conflict("high") } });
    t.click("approve").click({ name: "reject", reason: "Until the 14th" });
    expect(t.click("approve").waitingOn).toEqual(["redGate"]);
  });

  it("given with Request changes outlives its step", () => {
    const t = given({ always: { recheck: conflict("high") } }).click("approve");
    t.stall("work");
    t.click({ name: "requestChanges", reason: "Until the 14th" }).steer("Use two steps", "plan").release();
    expect(t.task.recheck?.constraints.map((ref) => t.read(ref).text)).toEqual([
      "Until the 14th",
      "Use two steps",
    ]);
  });

  it("given with Request changes costs no recheck when its step passes", () => {
    const t = given().click("approve").click({ name: "requestChanges", reason: "Until the 14th" });
    expect([t.begun("recheck"), t.hold("result").choices[0]]).toEqual([[], "accept"]);
  });

  it("that the work goes against turns the gate red, though the sceptic rates it as medium", () => {
    const t = given({
      plans: [[step("a"), step("b")]],
      stalled: ["work b"],
      always: { recheck: conflict("medium") },
    });
    expect(t.click("approve").steer("Until the 14th", "nothing").release().waitingOn).toEqual(["redGate"]);
  });
});

describe("a decider's answer", () => {
  it("is not replaced by a teammate's", () => {
    const listen = [hears(["Managers", 1], null), hears(["Nobody", 2], null)];
    const t = given({ first: { intake: [asks("Who?", "When?")], listen } });
    t.say("Managers", requester);
    t.say("Nobody", teammate);
    expect(t.hold("questions").subject.questions[0].state).toMatchObject({
      answer: "Managers",
      decides: true,
    });
  });

  it("outlives its card when another step is replanned", () => {
    const t = given({
      plans: [[step("a"), step("b")]],
      first: {
        "tools a": [gap],
        grow: [grows({ questions: [question("Who?"), question("When?")] })],
        listen: [hears(["Managers", 1], null)],
      },
      always: { "review b": neverPasses },
    }).click("approve");
    t.say("Managers");
    expect(t.click("replan").constraints).toEqual(["Managers"]);
  });
});

describe("Accept the best version", () => {
  const openIssues = (t: Scenario) => t.read(t.task.stage.steps[0].state.record).open;

  it("lists what was open on that version, though a later one fixed it", () => {
    const best = reviews({ score: 80, issues: [finding("high", "The date is wrong")] });
    const t = given({ first: { review: [best] }, always: { review: rejects(30, "fixed") } });
    expect(openIssues(t.click("approve").click("acceptBest"))).toEqual(["1.1"]);
  });
});
