import { describe, expect, it } from "vitest";
import { callsModel } from "../../src/core/kernel/effect.js";
import { answer, brief, checked, numbers, plan, report, smallTask, step } from "./samples.js";
import { type Given, given, rejects, type Scenario } from "./scenario.js";

const small = (rest: Given = {}) => given({ ...rest, always: { intake: smallTask(), ...rest.always } });
const kinds = ["intake", "plan", "work", "screen", "review", "doubt", "assess"];
const calls = (t: Scenario) =>
  kinds.flatMap((kind) =>
    t
      .begun(kind)
      .filter(callsModel)
      .map(() => kind),
  );
const draft = (rest: object) => answer("check", checked(report(), { diffBytes: 500, ...rest }));
const code = (path: string) => ({
  changes: [{ path, kind: "code", status: "changed" }],
  approvedPaths: [path],
});

describe("a small task", () => {
  it("takes two clicks and three calls, and has one card for its result", () => {
    const t = small().click("approve");
    expect(t.task.holds.map(({ subject }) => subject.kind)).toEqual(["result"]);
    expect(t.read(t.hold("result").subject.assessment).criteria).toMatchObject([
      { evidence: "Seen", status: "met" },
    ]);
    expect([t.click("accept").ending, calls(t)]).toEqual(["accepted", ["intake", "work", "review"]]);
  });

  it.each([
    ["large", { check: [draft({ diffBytes: 30_000 })] }, ["screen", "review", "doubt", "assess"]],
    ["sensitive", { check: [draft(code("src/userAuth.ts"))] }, ["review", "doubt", "assess"]],
    ["sensitive", { check: [draft({ automation: true })] }, ["review", "doubt", "assess"]],
    [
      "failedRound",
      { check: [draft({}), draft({})], review: [rejects(40)] },
      ["work", "review", "review", "assess"],
    ],
  ])("is raised by code for being %s", (raisedFor, first, more) => {
    const t = small({ first }).click("approve");
    expect(t.hold("result").subject.size).toEqual({ name: "full", raisedFor });
    expect(calls(t)).toEqual(["intake", "work", ...more]);
  });

  it("is not raised for a name that only contains a sensitive word", () => {
    const t = small({ first: { check: [draft(code("src/author.ts"))] } }).click("approve");
    expect(t.hold("result").subject.size).toEqual({ name: "small" });
  });

  it("goes to the planner with too many criteria, or a step that does not hold up", () => {
    const many = small({ always: { intake: smallTask({ criteria: numbers(6).map(String) }) } });
    const unsound = small({
      always: { smallPlan: answer("smallPlan", plan([step("task", { role: "nobody" })])) },
    });
    for (const t of [many, unsound])
      expect([calls(t), t.hold("plan").subject.size.name]).toEqual([["intake", "plan"], "full"]);
  });

  it("gets an acceptor once its review no longer covers the brief or the files", () => {
    const edited = small()
      .click({ name: "edit", steps: [step("other")], existing: [] })
      .click("approve");
    const changed = small().click("approve").click({ name: "requestChanges", reason: "Add a table" });
    expect([edited, changed].map((t) => t.begun("assess").length)).toEqual([1, 1]);
  });
});

describe("a full task", () => {
  it("screens only a long draft", () => {
    const t = given({ plans: [[step("a"), step("b")]], always: { "check a": draft({}) } }).click("approve");
    expect([t.begun("screen a").length, t.begun("screen b").length]).toEqual([0, 1]);
  });

  it("has the sceptic where several steps meet, and at the end", () => {
    const plans = [[step("a")], [step("b"), step("c")], [step("d")]];
    const t = given({ brief: brief(["define", "design", "build"]), plans });
    expect([1, 2, 3].map(() => t.click("approve").begun("doubt").length)).toEqual([0, 1, 2]);
  });
});
