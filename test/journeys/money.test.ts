import { describe, expect, test } from "vitest";
import type { Usage } from "../../src/models/model.js";
import { longWork, type Call, faultless, plan, step } from "./scripted-model.js";
import { team } from "./team.js";

const billed = (usage: Partial<Usage>) => (call: Call) => ({
  ...faultless(call),
  usage: { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, ...usage },
});

describe("a budget of $2", () => {
  const free = { input: 0, output: 0 };
  const { ask } = team({
    config: {
      limits: { budgetCeilingUsd: 2 },
      models: {
        strong: "anthropic:free",
        light: "anthropic:free",
        mid: "anthropic:dear",
        prices: { "anthropic:free": free, "anthropic:dear": { input: 0, output: 50 } },
      },
    },
  });

  test("workers side by side share it, hold before they pass it, and a click extends it", async (t) => {
    const task = await ask(t, {
      "navigator-plan": () => plan(["rules", "notice", "map", "guide"].map((id) => step(id))),
      // Each uses 16,000 tokens, which is $0.80, or all that it is allowed.
      writer: billed({ outputTokens: 16_000 }),
    });
    expect(await task.read("choose:approve")).toMatch(
      /Estimate: \$[\d.]+\nBudget that Approve grants: \$2\.00/,
    );
    await task.click("choose:approve");
    expect(await task.read("choose:continue")).toContain("Spent: $2.00 of $2.00");
    expect(task.calls("writer").map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([
      40_000, 24_000, 8000,
    ]);
    await task.click("choose:continue");
    await task.called("writer", 4);
  });
});

describe("a daily budget", () => {
  const { ask } = team({ config: { limits: { dailyBudgetUsd: 0.1 } } });

  test("no click extends the daily budget, and the card names the setting", async (t) => {
    const task = await ask(t);
    await task.click("choose:retry");
    expect(await task.read("choose:retry")).toContain("limits.dailyBudgetUsd");
    expect(task.calls()).toEqual([]);
  });
});

describe("an unpriced model", () => {
  const { ask } = team({ env: () => ({ TILLER_MODEL: "anthropic:claude-unlisted" }) });

  test("an unpriced model is budgeted in tokens", async (t) => {
    const task = await ask(t);
    expect(await task.read("choose:approve")).toMatch(
      /Estimate: [\d.]+K tokens\nBudget that Approve grants: 2M tokens/,
    );
    await task.click("choose:approve");
    await task.accept();
    expect(task.text()).toMatch(/Spent [\d.]+K tokens of 2M tokens/);
    expect(task.text()).not.toContain("$");
  });
});

describe("models from tiller.yml", () => {
  const free = { input: 0, output: 0 };
  const { ask } = team({
    env: (url) => ({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1` }),
    config: {
      models: {
        strong: "anthropic:claude-opus-5-5",
        light: "openai:gpt-6-luna",
        roles: { writer: "compatible:office" },
        prices: {
          "anthropic:claude-opus-5-5": free,
          "openai:gpt-6-luna": free,
          "compatible:office": { input: 100, output: 1 },
        },
      },
    },
  });

  test("each role gets its model, at the operator's prices", async (t) => {
    const task = await ask(t, {
      writer: (call) => ({ ...billed({ inputTokens: 4200 })(call), ...longWork(call) }),
    });
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls().map(({ role, protocol, model }) => `${role} ${protocol} ${model}`)).toEqual([
      "navigator-intake messages claude-opus-5-5",
      "navigator-plan messages claude-opus-5-5",
      "writer chat office",
      "screener responses gpt-6-luna",
      "reviewer messages claude-opus-5-5",
      "acceptor messages claude-opus-5-5",
    ]);
    await task.shows(/Spent \$0\.42 of/);
  });
});
