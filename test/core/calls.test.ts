import { describe, expect, it } from "vitest";
import type { Result } from "../../src/core/events.js";
import { say } from "../../src/text/sentence.js";
import { answer, brief, fault, step, teammate, toolsRan } from "./samples.js";
import { gap, type Given, given, grows, rejects } from "./scenario.js";

const connection = () => ({ channels: ["*"], description: "" });
const asks = (text = "first", name = "tickets"): Result => ({
  type: "callAsked",
  call: { connection: name, tool: "comment", arguments: text },
});
const ends = (outcome: "succeeded" | "failed" | "unknown") =>
  answer("call", { outcome, output: null, cause: null });
const goesOn = toolsRan(null);

/** An approved step that may use the tickets, whose worker has asked for a call. */
const waiting = ({ first, ...rest }: Given = {}) =>
  given({
    policy: { connections: { tickets: connection(), wiki: connection() } },
    plans: [[step("a", { uses: ["tickets"] })]],
    first: { tools: [asks()], ...first },
    ...rest,
  }).click("approve");

describe("a call that changes something outside", () => {
  it("waits for someone who decides, is made once, and hands its ending to the worker", () => {
    const t = waiting();
    const { id } = t.hold("call");
    expect(t.tryClick("approve", teammate)).toEqual({ reason: "notDecider" });
    t.say("Approved, go ahead");
    expect(t.begun("call")).toEqual([]);

    t.click("approve");
    expect(t.tryClick("approve", undefined, id)).toMatchObject({ reason: "closed" });
    expect(t.begun("call")).toHaveLength(1);
    expect(t.begun("tools").at(-1)!.loop.called).toMatchObject({ outcome: "succeeded", before: false });
    expect(t.hold("result").choices).toContain("accept");
  });

  it.each([
    ["is skipped", {}, "skip", /was skipped/],
    ["fails", { call: [ends("failed")] }, "approve", /failed/],
    ["times out", { call: [ends("unknown")] }, "approve", /unknown/],
    ["meets a fault that would otherwise be retried", { call: [fault("passing")] }, "approve", /unknown/],
  ] as [string, Given["first"], "skip" | "approve", RegExp][])(
    "that %s is not tried again, and the result says so",
    (_, first, choice, words) => {
      const t = waiting({ first }).click(choice);
      const { subject, choices } = t.hold("result");
      expect(t.begun("call")).toHaveLength(choice === "skip" ? 0 : 1);
      expect(subject.notShown.map((text) => say(text))).toEqual([expect.stringMatching(words)]);
      expect(choices).not.toContain("accept");
    },
  );

  it("that failed may be asked for again, and its success mends the result", () => {
    const t = waiting({ first: { tools: [asks(), goesOn, asks()], call: [ends("failed")] } }).click(
      "approve",
    );
    expect(t.hold("call").subject.earlier).toBe("failed");
    expect(t.click("approve").hold("result").choices).toContain("accept");
  });

  it("is unknown after a crash, and a reworded one warns of that", () => {
    const tools = [asks(), goesOn, asks(), goesOn, asks("reworded")];
    const t = waiting({ first: { tools }, stalled: ["call"] }).click("approve");
    t.send({ type: "effectLost", effectId: t.begun("call")[0].id });
    expect(t.posts("called")).toMatchObject([{ outcome: "unknown" }]);
    expect(t.begun("call")).toHaveLength(1);
    expect(t.hold("call").subject).toMatchObject({ call: { arguments: "reworded" }, earlier: "unknown" });
  });

  it("is not made again in the step's next round", () => {
    const finishes = toolsRan("draft", { end: { kind: "finished", summary: "Done" } });
    const t = waiting({ first: { tools: [asks(), finishes, asks()], review: [rejects(50)] } }).click(
      "approve",
    );
    expect([t.begun("call").length, t.waitingOn]).toEqual([1, ["result"]]);
    expect(t.begun("tools").at(-1)!.loop.called).toMatchObject({ outcome: "succeeded", before: true });
  });

  it("finishes and is reported after a cancel, if it had begun", () => {
    const t = waiting({ stalled: ["call"] }).click("approve");
    t.press("cancelled");
    t.release();
    expect(t.posts("called")).toMatchObject([{ outcome: "succeeded" }]);
    expect(t.task.effects).toEqual([]);
  });

  it("does not begin after a cancel, though it was approved", () => {
    const t = waiting();
    t.press("paused");
    t.click("approve").press("cancelled");
    expect([t.begun("call"), t.task.effects]).toEqual([[], []]);
  });

  it("is written afresh after a reply that changes it", () => {
    const t = waiting({ first: { tools: [asks(), asks("shorter")] } });
    const { id } = t.hold("call");
    t.steer("Keep the comment short", "nothing");
    expect(t.tryClick("approve", undefined, id)).toMatchObject({ reason: "closed" });
    expect(t.hold("call").subject.call.arguments).toBe("shorter");
  });

  it("is not made if the grant was withdrawn while its card waited", () => {
    const t = waiting();
    t.policy.connections.tickets.channels = [];
    t.click("approve");
    expect(t.begun("call")).toEqual([]);
    expect(say(t.hold("fault").subject.cause)).toContain("connections.tickets.channels");
  });

  it("gets no card if its step's plan did not name the connection", () => {
    expect(waiting({ first: { tools: [asks("first", "wiki")] } }).waitingOn).toEqual(["fault"]);
  });
});

describe("a step's connections", () => {
  const apart = [[step("a", { uses: ["tickets"] }), step("b", { uses: ["wiki"] })]];

  it("must be granted to the channel", () => {
    const t = given({ plans: [apart[0], apart[0]] });
    expect(say(t.hold("fault").subject.cause)).toContain("“tickets”, which is not on in this channel");
  });

  it.each([
    [["tickets"], "result"],
    [["tickets", "wiki"], "risky"],
  ])("are granted to an added step only if one approved step had them all: %j", (uses, card) => {
    const first = { tools: [gap], grow: [grows({ steps: [step("added", { uses })] })] };
    expect(waiting({ plans: apart, first }).waitingOn).toEqual([card]);
  });

  it("are not pooled for a requested change", () => {
    const t = waiting({ plans: apart, first: { tools: [] } }).click({
      name: "requestChanges",
      reason: "Shorter",
    });
    expect(t.task.stage?.steps.at(-1)?.uses).toEqual(["wiki"]);
  });

  it("are never approved in advance", () => {
    const t = given({
      policy: { connections: { tickets: connection() } },
      brief: brief(["design", "build"]),
      plans: [[step("a")], [step("b", { uses: ["tickets"] })]],
    }).click("approveAll");
    expect(t.waitingOn).toEqual(["plan"]);
  });
});
