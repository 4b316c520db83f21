import { describe, expect, test } from "vitest";
import { finding, json, plan, step } from "./scripted-model.js";
import { team } from "./team.js";

const risk = json({
  risks: [finding("Visitors have nowhere to sit."), finding("The tone is stiff.", "low")],
});
const twoSteps = plan([step("rules"), step("notice")]);

describe.concurrent("gates", () => {
  const { ask } = team({
    env: (url) => ({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1` }),
    config: { limits: { decisionLogTokens: 40 } },
  });

  test("the other vendor's sceptic turns the gate red, and it is fixed", async (t) => {
    const task = await ask(t, {
      "navigator-plan": ({ nth }) => (nth === 1 ? twoSteps : plan([step("visitors")])),
      sceptic: ({ nth }) => (nth === 1 ? risk : undefined),
    });
    await task.click("choose:approve");
    expect(await task.read("choose:replan")).toMatch(
      /Why it is red\n• Visitors have nowhere.*Low: The tone/s,
    );
    await task.click("choose:replan");
    await task.click("choose:approve");
    await task.accept();

    expect(task.calls("navigator-plan")[1]?.prompt).toContain("Visitors have nowhere to sit.");
    expect(task.calls("writer")).toHaveLength(3);
    expect(
      task
        .calls()
        .filter(({ protocol }) => protocol === "responses")
        .map(({ role }) => role),
    ).toEqual(["sceptic", "sceptic"]);
  });

  test("the result says who overruled a red gate, and why", async (t) => {
    const task = await ask(t, { "navigator-plan": () => twoSteps, sceptic: () => risk });
    await task.click("choose:approve");
    await task.fill("choose:overrule", { reason: "We have no visitors." });
    expect(await task.read("choose:acceptAnyway")).toContain(
      `@${task.user} overruled the red build gate: We have no visitors.`,
    );
    await task.click("choose:acceptAnyway");
    await task.ended();
  });

  test("a long decision log is folded, and loses no reason for a red gate", async (t) => {
    const problems = ["visitors", "night shifts", "wheelchairs"].map(
      (who) => `Nothing in these rules provides for ${who}.`,
    );
    const task = await ask(t, {
      "navigator-plan": ({ nth }) => (nth === 1 ? twoSteps : plan([step("exceptions")])),
      sceptic: () => json({ risks: problems.map((problem) => finding(problem)) }),
    });
    await task.click("choose:approve");
    await task.click("choose:replan");
    await task.called("navigator-plan", 2);

    const { prompt } = task.calls("navigator-plan")[1]!;
    expect(prompt).toMatch(/folded away.*rules \(writer\): passed/);
    for (const problem of problems) expect(prompt).toContain(problem);
  });
});
