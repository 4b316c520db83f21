import { describe, expect, it } from "vitest";
import type { NoPlan } from "../../src/core/plan/plan.js";
import { answer, plan, question, step, usd } from "./samples.js";
import { given } from "./scenario.js";

const finds = (outcome: NoPlan["outcome"]) =>
  answer("plan", { outcome, reason: "It is in a.js.", questions: [question("Which one?")] });

describe("a planner with no steps", () => {
  it.each(["alreadyDone", "impossible"] as const)(
    "shows why the job is %s, and plans again on guidance",
    (outcome) => {
      const t = given({ first: { plan: [finds(outcome)] } });
      const { subject, choices } = t.hold("noPlan");
      expect([t.read(subject.reason), choices, t.begun("plan").length]).toEqual([
        "It is in a.js.",
        ["guide", "cancel"],
        1,
      ]);
      t.click({ name: "guide", reason: "Look at b.js." });
      expect([t.waitingOn, t.constraints]).toEqual([["plan"], ["Look at b.js."]]);
    },
  );

  it("can ask, as often as intake may", () => {
    const t = given({ first: { plan: [finds("questions"), finds("questions")] } });
    expect(t.waitingOn).toEqual(["questions"]);
    t.click("assume");
    expect([t.waitingOn, t.constraints.length]).toEqual([["plan"], 1]);
  });

  it("lets work that has passed go on to its gate", () => {
    const t = given({ plans: [[step("a"), step("b", { needs: ["a"] })]], stalled: ["work b"] }).click(
      "approve",
    );
    t.script("plan", finds("alreadyDone")).steer("Leave out b.", "plan").release().click("continue");
    expect(t.waitingOn).toEqual(["result"]);
  });
});

it("counts the size of the inputs in the estimate, also after an edit", () => {
  const t = given({ first: { plan: [answer("plan", { ...plan([step("a")]), inputTokens: 200_000 })] } });
  expect(t.hold("plan").subject.estimate).toEqual(usd(0.75 + 2));
  t.click({ name: "edit", steps: [step("b")], existing: [] });
  expect(t.hold("plan").subject.estimate).toEqual(usd(0.75 + 2));
});
