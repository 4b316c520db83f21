import { expect, it } from "vitest";
import { minuteMs } from "../../src/core/policy.js";
import {
  answer,
  approver,
  brief,
  deployer,
  fault,
  finding,
  question,
  report,
  repository,
  requester,
  step,
  teammate,
  testRun,
  toolsRan,
  usd,
  withRepository,
} from "./samples.js";
import { asks, doubts, gap, given, grows, hears, rejects, type Scenario } from "./scenario.js";

const twoStages = brief(["design", "build"]);
const coder = (id: string) => step(id, { role: "coder" });
const shipped = brief(["build"], { result: "code", actions: ["deploy"] });

/** Each path with its ending and the number of times that a worker was called. */
const paths: Record<string, [string, number, () => Scenario]> = {
  "revise-and-edit": [
    "accepted",
    2,
    () =>
      given()
        .click({ name: "reject", reason: "Too vague" })
        .click({ name: "reject", reason: "Still too vague" })
        .click({ name: "edit", steps: [step("policy")], existing: [] })
        .click("approve")
        .click({ name: "requestChanges", reason: "Add a table" })
        .click("accept"),
  ],
  "approve-in-advance": [
    "accepted",
    2,
    () =>
      given({ brief: twoStages, plans: [[step("outline")], [step("rewrite", { risky: true })]] })
        .click("approveAll")
        .click("approve")
        .click("accept"),
  ],
  "quick-answer": [
    "accepted",
    1,
    () =>
      given({ first: { intake: [answer("intake", { decision: { kind: "quick" } })] } })
        .click("redo")
        .click("approve")
        .click("accept"),
  ],
  questions: [
    "accepted",
    1,
    () => {
      const listen = [hears(null, null), hears(["Yes", 2], null)];
      const t = given({ first: { intake: [asks("Does 3 days need the director?", "From when?")], listen } });
      t.say("Let me check", teammate);
      t.say("Yes, it does", teammate);
      return t.click("assume").click("approve").click("accept");
    },
  ],
  hurdles: [
    "accepted",
    4,
    () => {
      const first = {
        check: [answer("check", report([], "Too long."))],
        screen: [answer("screen", { faults: [finding("high")] })],
        review: [rejects(60)],
      };
      return given({ plans: [[step("policy", { secondReview: true })]], first })
        .click("approve")
        .click("accept");
    },
  ],
  "three-levels-of-failure": [
    "accepted",
    10,
    () => {
      const review = [
        rejects(10),
        rejects(20),
        rejects(30),
        rejects(40),
        rejects(45, "open"),
        rejects(40),
        rejects(35),
      ];
      const t = given({
        first: { work: [fault("passing"), fault("cutOff"), fault("lasting", "The key is wrong.")], review },
      });
      return t
        .click("approve")
        .click("retry")
        .click({ name: "guide", reason: "Use a table" })
        .click("acceptBest")
        .click("acceptAnyway");
    },
  ],
  "gap-and-growth": [
    "accepted",
    5,
    () => {
      const grow = [
        grows({ questions: [question("Which rule?")] }),
        grows({ steps: [step("rules"), step("cases", { needs: ["rules"] })] }),
      ];
      const t = given({ limits: { addedStepsPerStage: 1 }, first: { "tools a": [gap, gap], grow } });
      return t.click("approve").click("assume").click("continue").click("accept");
    },
  ],
  "time-limits": [
    "cancelled",
    2,
    () =>
      given({
        brief: twoStages,
        limits: { taskMinutes: 180 },
        plans: [[step("a")], [step("b")]],
        effectMs: 15 * minuteMs,
      })
        .click("approveAll")
        .click("continue")
        .click("cancel"),
  ],
  "red-gate-and-send-back": [
    "accepted",
    7,
    () =>
      given({
        brief: twoStages,
        plans: [["outline", "terms"], ["fix"], ["text"], ["outline", "terms"], ["text"]].map((ids) =>
          ids.map((id) => step(id)),
        ),
        first: { doubt: [doubts("high"), doubts("low"), doubts("high"), doubts("high")] },
      })
        .click("approve")
        .click("replan")
        .click("approve")
        .click("approve")
        .click({ name: "sendBack", stage: 0, reason: "The outline is wrong" })
        .click("approve")
        .click({ name: "overrule", reason: "We accept that risk" }, approver)
        .click("approve")
        .click("acceptAnyway"),
  ],
  "waiting-and-handing-over": [
    "accepted",
    1,
    () => {
      const t = given().wait(5).wait(70);
      t.press("resumed");
      t.tryClick("approve", teammate);
      t.send({ type: "handedOver", by: requester, to: teammate });
      t.press("paused", teammate);
      t.click("approve", teammate).press("resumed", teammate);
      return t.click("accept", teammate);
    },
  ],
  "steering-and-follow-up": [
    "accepted",
    3,
    () => {
      const t = given({
        plans: [[step("long")], [step("short")], [step("faq")]],
        stalled: ["work long"],
      }).click("approve");
      t.say("How far along is it?", teammate, true);
      t.steer("Make it longer", "plan", teammate).steer("Keep it to one page", "plan").release();
      return t
        .click("approve")
        .click("accept")
        .steer("Also write an FAQ", "brief")
        .click("approve")
        .click("accept");
    },
  ],
  budget: [
    "accepted",
    1,
    () =>
      given({ limits: { budgetCeilingUsd: 2 }, worstCase: usd(0.8) })
        .click("approve")
        .click("continue")
        .click("continue")
        .click("accept"),
  ],
  "code-conflict-and-bug": [
    "accepted",
    5,
    () => {
      const make = toolsRan(null, { failedCalls: ["make"] });
      const first = {
        "tools ui": [make, make],
        merge: [answer("merge", { tree: "marked", conflicts: ["index.ts"] })],
        "check tests": [answer("check", report([testRun(["updates the status"])]))],
        grow: [grows({ steps: [coder("fix")] })],
      };
      const plans = [[coder("api"), coder("ui")], [step("tests", { role: "tester" })]];
      const t = given({ brief: brief(["build", "verify"], { result: "code" }), plans, first });
      return t.click("approveAll").click("accept");
    },
  ],
  "repository-and-actions": [
    "accepted",
    1,
    () => {
      const policy = { ...withRepository, repositories: { app: repository, site: repository } };
      const t = given({ policy, brief: shipped, plans: [[coder("api")]] }).click({
        name: "pick",
        repository: "app",
      });
      t.click("approve").click("acceptAndOpen").script("act", fault("passing")).tryClick("approve");
      return t.click("approve", deployer).click("approve", deployer);
    },
  ],
};

it.each(Object.entries(paths))("%s", async (name, [ending, passes, play]) => {
  const t = play();
  expect([t.ending, t.begun("work").filter(({ loop }) => loop.turn === 1).length]).toEqual([ending, passes]);
  await expect(t.transcript).toMatchFileSnapshot(`transcripts/${name}.txt`);
});
