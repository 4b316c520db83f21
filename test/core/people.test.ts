import { describe, expect, it } from "vitest";
import { isAwaited } from "../../src/core/kernel/effect.js";
import {
  answer,
  brief,
  fault,
  outsiders,
  requester,
  step,
  teammate,
  usd,
  withRepository,
} from "./samples.js";
import { asks, doubts, given, rejects, type Scenario } from "./scenario.js";

const code = {
  policy: withRepository,
  brief: brief(["build"], { result: "code" }),
  plans: [[step("a", { role: "coder" })]],
};
const states: [string, () => Scenario][] = [
  ["intake", () => given({ stalled: ["intake"] })],
  ["questions", () => given({ first: { intake: [asks("Who?")] } })],
  ["cloning", () => given({ ...code, stalled: ["prepare"] })],
  ["planning", () => given({ stalled: ["plan"] })],
  ["a waiting plan", () => given()],
  ["a fault", () => given({ first: { plan: [fault("lasting")] } })],
  ["the budget", () => given({ worstCase: usd(6) })],
  ...["work", "tools", "check", "review", "test", "assess"].map((job): [string, () => Scenario] => [
    `the ${job} job`,
    () => given({ ...code, stalled: [job] }).click("approve"),
  ]),
  ["a diagnosis", () => given({ always: { review: rejects(50) } }).click("approve")],
  [
    "a red gate",
    () => given({ plans: [[step("a"), step("b")]], always: { doubt: doubts("high") } }).click("approve"),
  ],
  ["a waiting result", () => given(code).click("approve")],
  ["a waiting action", () => given(code).click("approve").click("accept")],
];
const settled = (t: Scenario) => t.facts.filter(({ type }) => type === "effectSettled").length;

describe.each(states)("during %s", (_, reach) => {
  it("cancel stops all that runs, starts nothing, and delivers what exists", () => {
    const t = reach();
    t.press("cancelled");
    const expected = settled(t) + t.task.effects.length;
    expect(t.task.effects.filter(isAwaited)).toEqual([]);
    expect([settled(t.release()), t.ending, t.task.holds, t.begun("act")]).toEqual([
      expected,
      "cancelled",
      [],
      [],
    ]);
    expect(t.posts("cancelled")).toMatchObject([{ by: "requester", delivery: { kind: "soFar" } }]);
  });

  it("pause starts nothing, and resume comes to where the task would have been", () => {
    const t = reach();
    t.press("paused");
    const expected = settled(t) + t.task.effects.filter(({ state }) => state.phase === "running").length;
    expect(settled(t.release())).toBe(expected);
    t.press("resumed");
    expect([t.task.paused, t.waitingOn]).toEqual([null, reach().release().waitingOn]);
  });
});

describe("deciding", () => {
  it.each(["paused", "resumed", "cancelled"] as const)("is refused to a bystander: %s", (type) => {
    expect(given().press(type, teammate)).toEqual({ reason: "notDecider" });
  });

  it("passes to whoever the task is handed to", () => {
    const t = given();
    t.send({ type: "handedOver", by: requester, to: teammate });
    expect([t.tryClick("approve")?.reason, t.tryClick("approve", teammate)]).toEqual([
      "notDecider",
      undefined,
    ]);
  });

  it.each(outsiders)("cannot be handed to a $standing", (to) => {
    expect(given().send({ type: "handedOver", by: requester, to })).toEqual({ reason: "cannotTakeOver" });
  });
});

describe("silence", () => {
  it("is reminded once after 4 hours, pauses after 72, and never approves", () => {
    const t = given();
    const seen = [3.9, 0.2, 67, 1, 1000].map((hours) => [
      t.wait(hours).posts("reminder").length,
      t.task.paused?.why,
    ]);
    expect(seen).toEqual([
      [0, undefined],
      [1, undefined],
      [1, undefined],
      [1, "expired"],
      [1, "expired"],
    ]);
    t.press("resumed");
    expect([t.wait(71).task.paused, t.waitingOn]).toEqual([null, ["plan"]]);
  });

  it("is ended by a late decision, with no need to resume", () => {
    expect(given().wait(100).click("approve").waitingOn).toEqual(["result"]);
  });
});

describe("a mention", () => {
  const working = () => given({ plans: [[step("a"), step("b")]], stalled: ["work b"] }).click("approve");

  it("that asks is answered, also during a pause, and changes nothing", () => {
    const t = given();
    t.press("paused");
    t.say("Where are we?", teammate, true);
    expect([t.posts("reply").length, t.constraints, t.hold("plan").subject.version]).toEqual([1, [], 1]);
  });

  it("that thanks gets a reaction, and does not wake an ended task", () => {
    const t = given({
      always: {
        mention: answer("mention", {
          intent: "courtesy",
          reply: "",
          citations: [],
          constraint: "",
          alters: "brief",
        }),
      },
    });
    t.click("approve").click("accept").say("Thanks", requester, true);
    expect([t.posts("reaction").length, t.ending]).toEqual([1, "accepted"]);
  });

  it("with a small change becomes a constraint, and the work goes on", () => {
    const t = working().steer("Use British spelling", "nothing");
    expect([t.constraints, t.steps.b, t.waitingOn]).toEqual([["Use British spelling"], "working", []]);
  });

  it("that alters the plan stops the work, keeps what passed, and waits for approval", () => {
    const t = working().steer("Drop b", "plan").release();
    expect([t.steps, t.waitingOn, t.begun("tools b")]).toEqual([{ a: "passed" }, ["plan"], []]);
  });

  it("that alters the brief needs the brief approved again", () => {
    expect(working().steer("Another goal", "brief").hold("plan").subject.grant).not.toBeNull();
  });

  it("cannot be called small once the work is done", () => {
    expect(given().click("approve").steer("Add a table", "nothing").waitingOn).toEqual(["plan"]);
  });

  it("with a change from a bystander is only passed on to the requester", () => {
    const t = working().steer("Drop b", "plan", teammate);
    expect([t.constraints, t.steps.b, t.posts("proposal").length]).toEqual([[], "working", 1]);
  });

  it("after the end continues the same task with its artifacts, under a fresh approval", () => {
    const t = given().click("approve").click("accept");
    const { set } = t.task;
    t.steer("Also update the README", "nothing");
    expect([t.task.set, t.waitingOn, t.begun("work").length]).toEqual([set, ["plan"], 1]);
  });

  it("that is edited after the end continues nothing", () => {
    const t = given().steer("Shorter", "brief").click("approve").click("accept");
    expect(t.send({ type: "messageChanged", messageId: "m1", text: "Longer", author: requester })).toEqual({
      reason: "ignored",
    });
  });

  it("that arrives twice is read once", () => {
    const t = given({ stalled: ["mention"] });
    const said = {
      type: "said",
      messageId: "m",
      text: "Well?",
      mentionsTiller: true,
      files: [] as string[],
      by: requester,
    } as const;
    t.send(said);
    t.send(said);
    expect(t.release().posts("reply")).toHaveLength(1);
  });

  it("is the only talk of a bystander that costs a model call", () => {
    expect(working().say("Lunch?", teammate)).toEqual({ reason: "ignored" });
  });

  it("resumes a task whose thread was lost", () => {
    const t = given();
    t.send({ type: "threadLost", cause: "The channel was archived." });
    expect(t.task.paused?.why).toBe("threadLost");
    t.say("Are you back?", teammate, true);
    expect(t.task.paused).toBeNull();
  });

  it("does not lift the pause that a decider asked for before the thread was lost", () => {
    const t = given();
    t.press("paused");
    t.send({ type: "threadLost", cause: "The channel was archived." });
    t.say("Are you back?", teammate, true);
    expect(t.task.paused).toEqual({ why: "asked", by: "requester" });
  });
});
