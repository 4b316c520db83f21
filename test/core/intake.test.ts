import { say } from "../../src/text/sentence.js";
import { describe, expect, it } from "vitest";
import { create } from "../../src/core/decide.js";
import {
  answer,
  brief,
  channel,
  colleague,
  outsiders,
  policy,
  question,
  requester,
  step,
  teammate,
} from "./samples.js";
import { asks, gap, given, grows, hears, type Scenario } from "./scenario.js";

const quick = answer("intake", { decision: { kind: "quick" } });
const statuses = (t: Scenario) => t.hold("questions").subject.questions.map(({ state }) => state.status);
const pick = (t: Scenario, suggestion: number, by = teammate) =>
  t.send({ type: "suggestionPicked", holdId: t.hold("questions").id, question: 0, suggestion, by });

describe("intake", () => {
  const request = {
    type: "requested",
    taskId: "T",
    text: "A request",
    channel,
    thread: null,
    atMs: 0,
  } as const;

  it.each(outsiders)("refuses a request from a $standing", (by) => {
    expect(create({ ...request, by, running: 0 }, policy())).toEqual({
      ok: false,
      refusal: { reason: "notMember" },
    });
  });

  it("refuses a person's eleventh running task", () => {
    expect(create({ ...request, by: requester, running: 10 }, policy())).toMatchObject({
      refusal: { reason: "tooManyTasks" },
    });
  });

  it("takes a small job to its end in two clicks, with no sceptic", () => {
    const t = given().click("approve").click("accept");
    expect(t.ending).toBe("accepted");
    expect(t.begun("doubt")).toEqual([]);
  });

  it("gives a quick answer with no plan, and will not give another once it is redone in full", () => {
    const t = given({ first: { intake: [quick, quick] } });
    expect([t.ending, t.begun("plan").length]).toEqual(["answered", 0]);
    t.click("redo");
    expect([t.waitingOn, t.begun("quick").length]).toEqual([["plan"], 1]);
  });

  it.each([
    ["stages out of order", brief(["build", "design"]), "in this order"],
    ["no stages", brief([]), "no stages"],
    ["no criteria", brief(["build"], { criteria: [] }), "no acceptance criteria"],
    ["an action of the model's own", brief(["build"], { actions: ["tidy"] }), 'no action named "tidy"'],
  ])("refuses a brief with %s", (_, bad, cause) => {
    expect(say(given({ brief: bad }).hold("fault").subject.cause)).toContain(cause);
  });

  it("digests each part of a long thread before the navigator reads it", () => {
    const long = answer("read", { material: "long", parts: 3, unreadable: [], channel });
    const t = given({ always: { read: long }, stalled: ["digest"] });
    expect([t.begun("digest").length, t.begun("intake").length]).toEqual([3, 0]);
    expect(t.release().waitingOn).toEqual(["plan"]);
  });

  it("reports an unreadable file once", () => {
    const unreadable = [{ name: "scan.tiff", reason: "Not a known format." }];
    const reads = ["first", "second"].map((material) =>
      answer("read", { material, parts: 0, unreadable, channel }),
    );
    expect(
      given({ first: { read: reads } })
        .steer("Shorter", "brief")
        .posts("unreadable"),
    ).toHaveLength(1);
  });
});

describe("questions", () => {
  it("keeps the second open when only the first is answered", () => {
    const t = given({ first: { intake: [asks("Who?", "When?")], listen: [hears(["Managers", 1], null)] } });
    t.say("Managers", teammate);
    expect(statuses(t)).toEqual(["answered", "open"]);
    expect(t.begun("plan")).toEqual([]);
  });

  it("takes answers in any order, and keeps them as constraints", () => {
    const listen = [hears(null, ["May", 1]), hears(["Managers", 2], ["May", 1])];
    const t = given({ first: { intake: [asks("Who?", "When?")], listen } });
    t.say("May", teammate);
    t.say("Managers", colleague);
    expect([t.constraints, t.waitingOn]).toEqual([["Managers", "May"], ["plan"]]);
  });

  it("takes a clicked suggestion with no model call", () => {
    const t = given({ first: { intake: [asks("Who?")] } });
    pick(t, 1);
    expect([t.constraints, t.begun("listen")]).toEqual([["No"], []]);
  });

  it("replies to a question back, and goes on waiting", () => {
    const questions = [{ number: 1, status: "open" as const, answer: "", message: 0 }];
    const t = given({
      first: {
        intake: [asks("Who?")],
        listen: [answer("listen", { questions, reply: "For leave", otherRequests: [] })],
      },
    });
    t.say("Who for what?", teammate);
    expect([t.posts("reply"), statuses(t)]).toMatchObject([[{ kind: "reply", text: "For leave" }], ["open"]]);
  });

  it("leaves a disagreement to the requester", () => {
    const t = given({ first: { intake: [asks("Who?", "When?")] } });
    pick(t, 0, teammate);
    pick(t, 1, colleague);
    expect(t.posts("dispute")).toMatchObject([{ decider: "requester", question: 1 }]);
    expect(pick(t, 0, teammate)).toEqual({ reason: "notDecider" });
    pick(t, 1, requester);
    expect(statuses(t)).toEqual(["answered", "open"]);
  });

  it("does not believe an answer that no message gave", () => {
    const t = given({ first: { intake: [asks("Who?")] }, always: { listen: hears(["Invented", 7]) } });
    t.say("Let me check", teammate);
    expect([statuses(t), t.waitingOn]).toEqual([["open"], ["questions", "fault"]]);
  });

  it("opens a question again when its answer is deleted", () => {
    const t = given({ first: { intake: [asks("Who?", "When?")], listen: [hears(["Managers", 1], null)] } });
    t.say("Managers", teammate);
    t.send({ type: "messageChanged", messageId: "m1", text: null, author: null });
    expect(statuses(t)).toEqual(["open", "open"]);
  });

  it("reads again a reply that arrives while others are being read", () => {
    const listen = [hears(["Managers", 1]), hears(["Directors", 2])];
    const t = given({ first: { intake: [asks("Who?")], listen }, stalled: ["listen"] });
    t.say("Managers");
    t.say("No, directors");
    expect(t.release().constraints).toEqual(["Directors"]);
  });

  it.each(outsiders)("takes no answer from a $standing", (by) => {
    const t = given({ first: { intake: [asks("Who?")] } });
    expect([t.say("Me", by), pick(t, 0, by)]).not.toContain(undefined);
    expect(t.begun("listen")).toEqual([]);
  });

  it("ends the wait with the assumptions, and asks no more", () => {
    const t = given({ first: { intake: [asks("Who?"), asks("When?")] } }).click("assume");
    expect([t.constraints, t.waitingOn]).toEqual([["Yes"], ["plan"]]);
  });

  it("makes the navigator plan after three rounds", () => {
    const t = given({ first: { intake: [asks("1?"), asks("2?"), asks("3?"), asks("4?")] } });
    for (let round = 0; round < 3; round++) pick(t, 0);
    expect(t.waitingOn).toEqual(["plan"]);
    expect(t.begun("intake").at(-1)?.loop.repair).toContain("No more questions");
  });

  it("makes only the step with the gap, and its dependants, wait", () => {
    const plans = [[step("a"), step("b"), step("c", { needs: ["a"] })]];
    const t = given({
      plans,
      first: { "tools a": [gap], grow: [grows({ questions: [question("Which?")] })] },
    }).click("approve");
    expect(t.steps).toEqual({ a: "asking", b: "passed", c: "waiting" });
    pick(t, 0);
    expect(t.waitingOn).toEqual(["result"]);
  });
});
