import { describe, expect, it } from "vitest";
import { mustCompact } from "../../src/core/agent/room.js";
import { decide } from "../../src/core/decide.js";
import type { Reach } from "../../src/core/kernel/effect.js";
import { toolsRan } from "./samples.js";
import { given } from "./scenario.js";

const asksFor = (reach: Reach) => ({ type: "toolsAsked", transcript: "t", reach }) as const;

describe("a batch of tool calls", () => {
  it("is not run if it reaches outside for anyone but a worker", () => {
    const t = given({ first: { review: [asksFor("outside")] } }).click("approve");
    expect(t.begun("tools").map(({ job }) => job.kind)).toEqual(["work"]);
    expect(t.waitingOn).toEqual(["fault"]);
  });

  it("is run again when it is lost", () => {
    const t = given({ stalled: ["tools"] }).click("approve");
    const [running] = t.task.effects;
    const outcome = decide(t.task, { type: "effectLost", effectId: running.id, atMs: t.atMs }, t.policy);
    expect(outcome).toMatchObject({
      task: { effects: [{ loop: { tools: true }, state: { phase: "due" } }] },
    });
  });
});

describe("a conversation that is too long", () => {
  const tooLong = (refusedTokens: number | null) =>
    ({ type: "outOfRoom", refusedTokens, cause: "Too long." }) as const;

  it("is compacted, and goes to a person only if the new one is too long as well", () => {
    const t = given({ first: { review: [asksFor("read"), tooLong(null), tooLong(null)] } }).click("approve");
    expect(t.begun("review").map(({ loop }) => mustCompact(loop))).toEqual([false, false, true]);
    expect(t.waitingOn).toEqual(["fault"]);
  });

  it("shrinks with each refusal, a bounded number of times, and Retry starts from the full size", () => {
    const t = given({ first: { work: Array(4).fill(tooLong(16_000)) } })
      .click("approve")
      .click("retry");
    expect(t.begun("work").map(({ loop }) => loop.windowTokens)).toEqual([null, 12_000, 9000, 6750, null]);
  });
});

describe("a call that keeps failing", () => {
  const fails = toolsRan(null, { failedCalls: ["read {}"] });

  it("ends a worker's round at the fourth try", () => {
    const t = given({ always: { tools: fails }, stalled: ["compensate"] }).click("approve");
    expect(t.begun("tools")).toHaveLength(4);
    expect(t.task.stage?.steps[0].state).toMatchObject({ phase: "stuck", brake: "repeatedCall" });
  });

  it("fails any other role's job", () => {
    const t = given({ always: { plan: asksFor("read"), tools: fails }, plans: [] });
    expect([t.begun("tools").length, t.waitingOn]).toEqual([4, ["fault"]]);
  });
});
