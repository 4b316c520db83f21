import { describe, expect, it } from "vitest";
import { answer, fault, teammate, usd } from "./samples.js";
import { given } from "./scenario.js";

const atOnce = answer("intake", { decision: { kind: "answer", text: "Bonjour" } });
const lookUp = answer("mention", {
  intent: "lookUp",
  reply: "",
  citations: [],
  constraint: "",
  alters: "nothing",
});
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
