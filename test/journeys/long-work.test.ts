import { describe, expect, test } from "vitest";
import { type Call, json, plan, review, step, tool, work } from "./scripted-model.js";
import { team } from "./team.js";

const bytesOf = ({ system, turns }: Call) => Buffer.byteLength(system + JSON.stringify(turns));
const lastResult = ({ turns }: Call) => {
  const last = turns.at(-1);
  return last?.from === "tools" ? (last.results.at(-1)?.output ?? "") : "";
};
const repeated = (count: number, make: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join("");

const content = repeated(
  9000,
  (i) => `Booking ${i}: a desk by the window, taken for the whole of the day.\n`,
);
const bookings = [{ text: "The bookings.", files: [{ name: "bookings.txt", content }] }];
/** About 20 KB. */
const readOn = ({ turn }: Call) =>
  tool("read", { path: "_thread/bookings.txt", fromLine: turn * 200, toLine: turn * 200 + 279 });
const rules = { "rules.md": "Book a desk a day ahead.\n" };

describe("long work", () => {
  const { ask } = team({
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1` }),
    config: {
      limits: {
        turnsPerRound: 36,
        startingBudgetTokens: 20_000_000,
        budgetCeilingTokens: 20_000_000,
        startingBudgetUsd: 50,
      },
      models: {
        roles: { researcher: "compatible:small", architect: "compatible:unknown" },
        windows: { "compatible:small": 32_768 },
      },
    },
  });

  test("a worker and a reviewer that outgrow their room go on in a new conversation", async (t) => {
    const task = await ask(
      t,
      {
        writer: (call) => {
          if (call.turn === 1)
            return { text: "NOTE: no fees.", ...tool("write", { path: "draft.md", content: "HALF DONE\n" }) };
          return call.turn < 35 ? readOn(call) : work(rules);
        },
        reviewer: (call) => (call.turn < 25 ? readOn(call) : review(call)),
      },
      bookings,
    );
    await task.click("choose:approve");
    await task.card("choose:accept");
    const calls = task.calls("writer");
    expect([calls.length, task.calls("reviewer").length]).toEqual([35, 25]);
    const restarts = calls.filter(({ turn, turns }) => turn > 1 && turns.length === 1);
    expect(restarts).not.toEqual([]);
    for (const { prompt, turn } of restarts) {
      for (const kept of [
        "Rules for sharing desks.",
        "HALF DONE",
        "NOTE: no fees.",
        `Booking ${(turn - 1) * 200}:`,
      ])
        expect(prompt).toContain(kept);
      expect(lastResult(calls[turn - 2])).toContain("will soon be dropped");
    }
    expect(lastResult(calls[32])).not.toContain("turns left");
    expect(lastResult(calls[33])).toContain("turns left after this result: 3");
  });

  test.for([
    ["researcher", "is in the settings", false],
    ["architect", "is learnt from the server's refusals", true],
  ] as const)("the %s works within a window of 32,768 tokens that %s", async ([role, , isRefused], t) => {
    const refused: string[] = [];
    const task = await ask(
      t,
      {
        "navigator-plan": () => plan([step("rules", { role })]),
        [role]: (call: Call) => {
          if (bytesOf(call) / 3.5 + call.maxOutputTokens <= 32_768)
            return call.turn < 12
              ? { text: call.turn === 1 ? "NOTE: no fees." : "", ...readOn(call) }
              : work(rules);
          refused.push(JSON.stringify([call.turns, call.maxOutputTokens]));
          return {
            fault: "http",
            status: 400,
            message: "This model's maximum context length is 32768 tokens.",
          };
        },
      },
      bookings,
    );
    await task.click("choose:approve");
    await task.card("choose:accept");
    const restarts = task.calls(role).filter(({ turn, turns }) => turn > 1 && turns.length === 1);
    expect(restarts.length).toBeGreaterThanOrEqual(2);
    expect(restarts.at(-1)?.prompt).toContain("NOTE: no fees.");
    expect(refused.length > 0).toBe(isRefused);
    expect(new Set(refused).size).toBe(refused.length);
  });

  test.for([
    ["repeats a malformed call", () => tool("write", { path: "rules.md" }), 4],
    ["never finishes", ({ turn }: Call) => tool("search", { pattern: `Booking ${turn}:`, path: "." }), 36],
  ] as const)("a worker that %s is stopped, and its work is not judged", async ([, writer, turns], t) => {
    const task = await ask(t, { writer }, bookings);
    await task.click("choose:approve");
    await task.card("choose:guide");
    // The navigator gets one more try before a person is asked.
    expect(task.calls("writer")).toHaveLength(2 * turns);
    expect(task.calls("screener", "reviewer")).toEqual([]);
    expect(task.text()).not.toContain("rules.md is");
  });

  test("the planner reproduces a report, and the person sees why there is no plan", async (t) => {
    const task = await ask(t, {
      "navigator-plan": (call) => {
        if (call.nth === 1) return tool("run", { command: "echo $((6 * 7)) > n; cat n" });
        const summary = `It prints ${lastResult(call).slice(0, 2)}, as it should.`;
        return call.nth === 2
          ? json({ outcome: "alreadyDone", summary, steps: [], risks: [], minScore: 0, questions: [] })
          : undefined;
      },
    });
    expect(await task.read("choose:guide")).toContain("It prints 42, as it should.");
    await task.fill("choose:guide", { reason: "Write it down anyway." });
    await task.card("choose:approve");
  });

  test("a long table enters no prompt whole, and a request or a change enters each once", async (t) => {
    const table = `day,region,amount\n${repeated(3400, (i) => `2026-01-01,East China and the islands off its coast,${i}\n`)}`;
    const task = await ask(
      t,
      {
        "navigator-plan": () => plan([step("rules", { inputs: ["_thread/sales.csv"] })]),
        writer: ({ round, step }) => work({ "rules.md": `Book a desk. ${step} ${round}\n` }),
      },
      [{ text: "The sales.", files: [{ name: "sales.csv", content: table }] }],
    );
    await task.click("choose:approve");
    await task.fill("choose:requestChanges", { reason: "Mention the lockers." });
    await task.called("reviewer", 2);
    for (const call of task.calls()) expect(bytesOf(call), call.role).toBeLessThan(20_000);
    expect(task.calls("writer")[0].prompt).toContain("3400 rows");
    for (const role of ["writer", "reviewer"])
      expect(task.calls(role)[1].prompt.match(/the lockers/g)).toHaveLength(1);
  });
});
