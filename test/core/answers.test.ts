import { describe, expect, it } from "vitest";
import { forkAt, notFound, sought } from "./github-samples.js";
import { answer, brief, fault, teammate, usd, withRepository } from "./samples.js";
import { type Given, given } from "./scenario.js";

const atOnce = answer("intake", { decision: { kind: "answer", text: "Bonjour" } });
const lookUpAt = (startFrom: string) =>
  answer("mention", {
    intent: "lookUp",
    reply: "",
    citations: [],
    startFrom,
    constraint: "",
    alters: "nothing",
  });
const lookUp = lookUpAt("");
const looks = { type: "toolsAsked", transcript: "transcript", reach: "read" } as never;

describe("an answer", () => {
  it("takes one call and no click when it needs no look around", () => {
    const t = given({ first: { intake: [atOnce] } });
    expect([t.ending, t.task.spent, t.hold("quick").choices]).toEqual(["answered", usd(0.01), ["redo"]]);
  });

  it("is given to any member during a task, which neither waits nor pays for it", () => {
    const t = given({ always: { mention: lookUp }, stalled: ["answer"] });
    const { spent } = t.task;
    t.say("What were December's sales?", teammate, true);
    expect([t.release().posts("reply"), t.task.spent, t.task.spentOnTalk]).toMatchObject([
      [{ unreviewed: true }],
      spent,
      usd(0.02),
    ]);
  });

  it.each([
    ["its turns", { limits: { turnsPerAnswer: 3 }, always: { answer: looks } }, 3],
    ["its budget", { limits: { answerBudgetUsd: 0.05 }, always: { answer: looks } }, 4],
    ["a lasting fault", { always: { answer: fault("lasting") } }, 1],
  ])("that is stopped by %s says so, and leaves the task no card", (_, setup, calls) => {
    const t = given({ ...setup, first: { mention: [lookUp] } });
    t.say("Why?", teammate, true);
    expect([t.begun("answer").length, t.posts("unanswered"), t.waitingOn]).toMatchObject([
      calls,
      [{ by: "teammate" }],
      ["plan"],
    ]);
  });

  it("to a later question can be redone as a task, with that question as its request", () => {
    const t = given({ first: { intake: [atOnce], mention: [lookUp] } });
    t.say("And in German?", teammate, true);
    expect(t.task.holds).toHaveLength(1);
    t.click("redo");
    expect([t.read(t.task.requests.at(-1)!), t.waitingOn]).toEqual(["And in German?", ["plan"]]);
  });
});

describe("an answer about a named commit", () => {
  const quick = answer("intake", { decision: { kind: "quick", startFrom: "#7" } });
  const asked = (first: Given["first"] = {}, rest: Given = {}) =>
    given({ policy: withRepository, first: { intake: [quick], ...first }, ...rest });

  it("needs no click for a fork, which a task that grows out of it does", () => {
    const t = asked({ seek: [sought("#7", forkAt("theirs"))] });
    expect([t.ending, t.hold("quick").subject]).toMatchObject([
      "answered",
      { browsed: { commit: "theirs" } },
    ]);
    t.click("redo");
    expect([t.begun("locate")[0]?.job, t.task.answeredAt]).toMatchObject([{ named: "#7" }, null]);
  });

  it("leaves a task's start to a brief that names another", () => {
    const elsewhere = { decision: { kind: "brief", brief: brief(["build"], { startFrom: "HEAD" }) } };
    const t = asked({ intake: [quick, answer("intake", elsewhere)] }).click("redo");
    expect(t.begun("locate")[0]?.job).toMatchObject({ named: "HEAD" });
  });

  it.each([["app"], [null]])("is a question, and no model's call, when %s does not have it", (repository) => {
    const t = asked({ seek: [notFound(repository)] });
    expect([t.waitingOn, t.begun("quick")]).toEqual([["questions"], []]);
  });

  it("that is asked for by mention and not found leaves the task no card", () => {
    const t = asked({ intake: [], mention: [lookUpAt("nowhere")], seek: [notFound("app")] });
    t.say("Why?", teammate, true);
    expect([t.posts("unanswered").length, t.waitingOn, t.begun("answer")]).toEqual([1, ["plan"], []]);
  });

  it("looks for the commit again when Retry starts it afresh", () => {
    const t = asked({ quick: [fault("invalid"), fault("invalid")] }).click("retry");
    expect([t.begun("seek").length, t.hold("quick").subject]).toMatchObject([
      2,
      { browsed: { commit: "head" } },
    ]);
  });

  it("stops when the repository's grant is withdrawn", () => {
    const t = asked({}, { stalled: ["seek"], policy: structuredClone(withRepository) });
    t.policy.repositories = {};
    expect([t.release().waitingOn, t.ending]).toEqual([["fault"], null]);
  });
});
