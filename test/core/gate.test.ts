import { describe, expect, it } from "vitest";
import { answer, approver, assessment, brief, plan, step } from "./samples.js";
import { say } from "../../src/text/sentence.js";
import { doubts, gap, given, grows, rejects, reviews, type Scenario } from "./scenario.js";

const twoStages = brief(["design", "build"]);
const change = { name: "requestChanges", reason: "Add a table" } as const;
const failures = (t: Scenario) =>
  t.read<{ failures: string[] }>(t.hold("redGate").subject.summary).failures.map((failure) => say(failure));
const plans = [[step("a"), step("b")]];
const red = () => given({ brief: twoStages, plans, first: { doubt: [doubts("high")] } }).click("approve");

describe("a gate", () => {
  it("that is green is passed by the click that approves the next plan", () => {
    const t = given({ brief: twoStages }).click("approve");
    expect([t.hold("plan").subject.passesGate, t.hold("greenGate").choices]).toEqual([
      "design",
      ["sendBack"],
    ]);
    const { id } = t.hold("greenGate");
    t.click("approve");
    expect(t.tryClick({ name: "sendBack", stage: 0, reason: "Late" }, approver, id)?.reason).toBe("closed");
  });

  it("stays green though the sceptic always finds one more nit", () => {
    expect(
      given({ brief: twoStages, plans, always: { doubt: doubts("low") } }).click("approveAll").waitingOn,
    ).toEqual(["result"]);
  });

  it("is red for a serious risk, also when all stages were approved", () => {
    const t = given({ brief: twoStages, plans, always: { doubt: doubts("high") } }).click("approveAll");
    expect([failures(t), t.begun("plan").length]).toEqual([["Something is wrong"], 1]);
  });

  it("is red below the plan's threshold", () => {
    const t = given({ first: { plan: [answer("plan", plan([step("a")], 95))] } }).click("approve");
    expect(failures(t)).toEqual(['"a" scored 90, and the plan asks for 95.']);
  });

  it("that is red is fixed by a new plan, which keeps what passed", () => {
    const t = red().click("replan");
    expect(t.hold("plan").subject).toMatchObject({ stage: 0, kept: [{ id: "a" }, { id: "b" }] });
    expect([t.click("approve").task.closed.length, t.begun("work a").length]).toEqual([1, 1]);
  });

  it("that is overruled is named in the result", () => {
    const t = red().click({ name: "overrule", reason: "We accept that" }, approver).click("approve");
    const { overrules } = t.hold("result").subject;
    expect(overrules).toMatchObject([{ by: "approver", what: "gate", subject: "design" }]);
    expect(t.read(overrules[0]?.reason ?? "")).toBe("We accept that");
  });

  it("is not passed by steering the brief", () => {
    expect(red().steer("Another goal", "brief").task.closed).toEqual([]);
  });
});

describe("sending back", () => {
  it("drops that stage and later ones from the working set, and keeps only the reason", () => {
    const t = given({ brief: brief(["define", "design", "build"]) }).click("approve");
    const afterDefine = t.task.set;
    t.click("approve").click("approve").click({ name: "sendBack", stage: 1, reason: "Wrong design" });
    expect([t.task.set, t.task.closed.length, t.steps]).toEqual([afterDefine, 1, {}]);
    expect([t.constraints, t.waitingOn, t.task.mayReuse]).toEqual([["Wrong design"], ["plan"], false]);
    expect(t.task.stage?.log.entries).toEqual(["Proposed plan 1: A plan"]);
  });

  it.each([1, -1, 0.5])("to stage %d, from stage 0, is refused", (stage) => {
    expect(red().tryClick({ name: "sendBack", stage, reason: "Again" })?.reason).toBe("invalid");
  });
});

describe("acceptance", () => {
  const verified = { brief: brief(["verify", "deliver"]) };

  it("is asked for after verify and after the last stage", () => {
    const t = given(verified).click("approveAll");
    expect([t.hold("result").subject.final, t.click("accept").hold("result").subject.final]).toEqual([
      false,
      true,
    ]);
  });

  it("is never asked for twice for unchanged artifacts", () => {
    const t = given(verified)
      .click("approveAll")
      .script("work", answer("work", { summary: "Nothing to add" }));
    expect([t.click("accept").ending, t.begun("assess").length]).toEqual(["accepted", 1]);
  });

  it("counts a criterion put off till later as unverified when nothing is to come", () => {
    const t = given({ always: { assess: assessment(1, "later") } }).click("approve");
    expect(t.hold("result").subject.notShown).toMatchObject([{ sentence: "rules.criterionUnverified" }]);
  });

  it("records who accepted an unmet criterion", () => {
    const t = given({ always: { assess: assessment(1, "unmet") } }).click("approve");
    expect(t.tryClick("accept", undefined, t.hold("result").id)?.reason).toBe("invalid");
    expect(t.click("acceptAnyway").task.overrules).toMatchObject([{ by: "requester", what: "criteria" }]);
  });

  it("needs every criterion assessed", () => {
    expect(given({ always: { assess: assessment(0, "met") } }).click("approve").waitingOn).toEqual(["fault"]);
  });

  it("makes one reviewed edit on request, and shows the difference", () => {
    const t = given().click("approve");
    const { tree } = t.task.set;
    expect(t.click(change).hold("result").subject.delivery).toMatchObject({ changed: { from: tree } });
    expect([t.begun("review").length, t.begun("plan").length]).toEqual([2, 1]);
  });

  it("does not pass a skipped change because a step that was added for it passed", () => {
    const t = given()
      .click("approve")
      .script("tools", gap)
      .script("grow", grows({ steps: [step("extra")] }));
    t.script("review", ...[70, 60, 50, 40, 30].map((score) => rejects(score)));
    t.script("review extra", reviews({}));
    expect(failures(t.click(change).click("skip"))).toEqual(['"Add a table" was skipped.']);
  });
});
