import { describe, expect, it } from "vitest";
import type { StepSpec } from "../../src/core/plan/plan.js";
import { answer, approver, brief, numbers, outsiders, plan, requester, step, teammate } from "./samples.js";
import { given } from "./scenario.js";

const reject = { name: "reject", reason: "Keep the API unchanged" } as const;
const threeStages = brief(["define", "design", "build"]);

describe("a plan", () => {
  it.each<[string, StepSpec[], string]>([
    ["a cycle", [step("a", { needs: ["b"] }), step("b", { needs: ["a"] })], "cycle"],
    ["an unknown dependency", [step("a", { needs: ["z"] })], 'depends on "z"'],
    ["an unknown role", [step("a", { role: "constructor" })], "unknown role"],
    ["an unknown input", [step("a", { inputs: ["z.md"] })], 'input "z.md"'],
    ["an input from a step beside it", [step("a"), step("b", { inputs: ["a.md"] })], 'input "a.md"'],
    ["a check that cannot run", [step("a", { checks: [{ kind: "syntax", path: "a.md" }] })], "syntax check"],
    ["a step without criteria", [step("a", { criteria: [] })], "at least one criterion"],
    ["one id twice", [step("a"), step("a")], "another step has"],
    ["an output outside the workspace", [step("a", { outputs: ["../a.md"] })], "cannot write"],
    ["a tester that runs no tests", [step("a", { role: "tester", checks: [] })], "tests check"],
    ["too many steps", numbers(31).map((n) => step(`s${n}`)), "at most 30"],
  ])("with %s is never shown, and the navigator is told why", (_, steps, problem) => {
    const t = given({ always: { plan: answer("plan", plan(steps)) }, plans: [] });
    expect(t.waitingOn).toEqual(["fault"]);
    expect(t.begun("plan")[1]?.loop.repair).toContain(problem);
  });

  it("marks a step that serves an acceptance criterion as critical, whatever the model says", () => {
    const t = given({ plans: [[step("a", { critical: false, serves: [1] })]] }).click("approve");
    expect(t.task.stage?.steps[0]?.flags).toEqual(["critical"]);
  });
});

describe("approval", () => {
  it("starts the work once, from a task that was stored while its plan waited", () => {
    const t = given();
    t.task = JSON.parse(JSON.stringify(t.task));
    expect(t.begun("work")).toEqual([]);
    expect(t.click("approve").begun("work")).toHaveLength(1);
  });

  it.each([teammate, ...outsiders])("is refused to $id, and the hold stays open", (by) => {
    const t = given();
    expect(t.tryClick("approve", by)).toEqual({ reason: by === teammate ? "notDecider" : "notMember" });
    expect([t.waitingOn, t.task.posts]).toEqual([["plan"], []]);
  });

  it("is open to the channel's approvers", () => {
    expect(given().click("approve", approver).waitingOn).toEqual(["result"]);
  });

  it("never comes from text, whose reading costs the task nothing", () => {
    const t = given();
    const { spent } = t.task;
    t.say("wait, leave the database alone");
    t.say("approve");
    expect([t.waitingOn, t.task.spent]).toEqual([["plan"], spent]);
  });

  it("is refused on the card of a plan that has been revised", () => {
    const t = given();
    const { id, subject } = t.hold("plan");
    t.steer("Add a summary", "plan");
    expect(t.tryClick("approve", requester, id)).toEqual({ reason: "closed", holdId: id });
    expect(t.hold("plan").subject).toMatchObject({ version: 2, previous: subject.plan });
  });

  it("counts one decision of a double click and a rejection that arrive together", () => {
    const t = given({ stalled: ["work"] });
    const { id } = t.hold("plan");
    const refusals = (["approve", "approve", reject] as const).map(
      (choice) => t.tryClick(choice, approver, id)?.reason,
    );
    expect(refusals).toEqual([undefined, "closed", "closed"]);
    expect([t.begun("work").length, t.task.posts, t.task.holds]).toEqual([1, [id], []]);
  });

  it("refuses a choice that is not on the card, and a rejection without a reason", () => {
    const t = given();
    expect(t.tryClick("accept", requester, t.hold("plan").id)?.reason).toBe("invalid");
    expect(t.tryClick({ name: "reject", reason: " " })?.reason).toBe("invalid");
    expect(t.waitingOn).toEqual(["plan"]);
  });

  it("keeps a rejection's reason for the next plan and for later stages", () => {
    const t = given({ brief: threeStages }).click(reject);
    expect([t.constraints, t.waitingOn, t.begun("work")]).toEqual([[reject.reason], ["plan"], []]);
    expect(t.click("approveAll").constraints).toEqual([reject.reason]);
  });

  it("stops replanning after two rejections, and an edited plan is validated and waits like any other", () => {
    const t = given().click(reject).click(reject);
    expect([t.hold("plan").choices, t.begun("plan").length]).toEqual([["edit", "cancel"], 2]);
    expect(t.tryClick({ name: "edit", steps: [step("x", { needs: ["x"] })], existing: [] })?.reason).toBe(
      "invalid",
    );
    t.click({ name: "edit", steps: [step("x")], existing: [] });
    expect(t.begun("work")).toEqual([]);
    expect(t.click("approve").steps).toEqual({ x: "passed" });
  });

  it("in advance covers later plans, but not a risky step or acceptance", () => {
    const t = given({ brief: threeStages, plans: [[step("a")], [step("b", { risky: true })]] }).click(
      "approveAll",
    );
    expect([t.waitingOn, t.begun("work b")]).toEqual([["risky"], []]);
    expect([t.click("approve").waitingOn, t.task.closed.length]).toEqual([["result"], 2]);
  });

  it("in advance ends when someone steers", () => {
    const t = given({ brief: threeStages, stalled: ["work"] }).click("approveAll");
    expect(t.steer("Be brief", "nothing").release().waitingOn).toEqual(["plan"]);
  });

  it("in advance ends when someone sends back", () => {
    const t = given({ brief: threeStages })
      .click("approveAll")
      .click({ name: "sendBack", stage: 1, reason: "Too long" });
    expect(t.hold("plan").subject.stage).toBe(1);
  });

  it("lets a risky step be skipped with its dependants, which makes the gate red", () => {
    const t = given({ plans: [[step("a", { risky: true }), step("b", { needs: ["a"] })]] })
      .click("approve")
      .click("skip");
    expect([t.steps, t.waitingOn]).toEqual([{ a: "skipped", b: "skipped" }, ["redGate"]]);
  });
});
