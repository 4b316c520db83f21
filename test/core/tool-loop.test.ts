import { describe, expect, it } from "vitest";
import { decide } from "../../src/core/decide.js";
import type { Reach } from "../../src/core/kernel/effect.js";
import { given } from "./scenario.js";

const asksFor = (reach: Reach) => ({ type: "toolsAsked", transcript: "t", reach }) as const;

describe("a batch of tool calls", () => {
  it("is not run if it reaches outside", () => {
    const t = given({ first: { work: [asksFor("outside")] } }).click("approve");
    expect(t.begun("tools")).toEqual([]);
    expect(t.waitingOn).toEqual(["fault"]);
  });

  it.each<[Reach, object]>([
    ["read", { loop: { tools: true }, state: { phase: "due" } }],
    ["workspace", { loop: { tools: true }, state: { phase: "due" } }],
    ["outside", { loop: { tools: false }, state: { phase: "failed" } }],
  ])("that is lost with reach %s is run again only if it stayed inside", (reach, next) => {
    const t = given({ stalled: ["tools"] }).click("approve");
    const [running] = t.task.effects;
    running.loop.reach = reach;
    const outcome = decide(t.task, { type: "effectLost", effectId: running.id, atMs: t.atMs }, t.policy);
    expect(outcome).toMatchObject({ task: { effects: [next] } });
  });
});
