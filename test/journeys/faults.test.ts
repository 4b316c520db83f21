import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import type { VendorAnswer } from "../../src/playground/vendors/call.js";
import { until } from "../support/tiller.js";
import { type Call, plan, step } from "./scripted-model.js";
import { team } from "./team.js";

describe.concurrent("a model that fails", () => {
  const { ask } = team();

  test.for<[string, string, VendorAnswer, number, RegExp]>([
    ["nonsense", "navigator-intake", { text: "Bananas, mostly." }, 2, /unusable twice.*JSON/],
    ["a plan with a cycle", "navigator-plan", plan([step("rules", { needs: ["rules"] })]), 2, /cycle/],
    ["a cut-off answer", "writer", { fault: "cutOff", text: "First I" }, 2, /ran out of room.*smaller steps/],
    ["a refusal", "reviewer", { fault: "refusal" }, 1, /refused|declined/],
    ["a spend cap", "acceptor", { fault: "spendCap" }, 1, /limit|cap|credit/],
  ])("%s is named on a card, and Retry carries on", async ([, role, fault, attempts, cause], t) => {
    const task = await ask(t, { [role]: ({ nth }) => (nth <= attempts ? fault : undefined) });
    const planned = !role.startsWith("navigator");
    if (planned) await task.click("choose:approve");
    expect(await task.read("choose:retry")).toMatch(cause);
    expect(task.calls(role)).toHaveLength(attempts);
    await task.click("choose:retry");
    if (!planned) await task.click("choose:approve");
    await task.accept();
  });

  test("a fault that passes, or one slip, is put right with no card and no lost round", async (t) => {
    const once = (fault: VendorAnswer) => (call: Call) => (call.nth === 1 ? fault : undefined);
    const task = await ask(t, {
      "navigator-intake": once({ fault: "http", status: 429, retryAfterSeconds: 1 }),
      "navigator-plan": once({ text: "Bananas, mostly." }),
      writer: once({ fault: "dropped", text: "First I" }),
      reviewer: once({ fault: "cutOff", text: "{" }),
    });
    await task.click("choose:approve");
    await task.accept();

    expect(task.text()).not.toContain("could not");
    expect(task.text()).toContain("passed in 1 round");
    expect(task.calls("navigator-plan")[1]?.prompt).toMatch(/could not be used.*not one JSON object/s);
    const [first, second] = task.calls("reviewer").map(({ maxOutputTokens }) => maxOutputTokens);
    expect(second).toBeGreaterThan(first!);
  });
});

describe("a request that cannot start", () => {
  const { ask, tiller } = team({
    config: { limits: { attemptsPerCall: 2, retryMinutes: 0.02 }, models: { idleSeconds: 1 } },
  });
  const told = () => tiller().slack.ephemerals().map(textOf).join("\n");

  test("an empty request gets help", async () => {
    const { slack } = tiller();
    await slack.command({ text: " " });
    await until(() => expect(told()).toContain("/tiller <request> starts a task"));
    expect(slack.messages()).toEqual([]);
  });

  test("a channel without Tiller gets the way to invite it, and the request back", async () => {
    const { slack } = tiller();
    await slack.command({ text: "Write the desk rules.", channel: slack.channels.random });
    await until(() => expect(told()).toMatch(/\/invite @Tiller.*You asked:\nWrite the desk rules\./s));
    expect(slack.messages(slack.channels.random)).toEqual([]);
  });

  test("a model that hangs is an outage, which the thread is told of and which is waited out", async (t) => {
    const task = await ask(t, {
      "navigator-intake": ({ nth }) => (nth <= 2 ? { fault: "hang" } : undefined),
    });
    await task.posted("outage");
    await task.shows(/sent nothing for 1 second/);
    await task.card("choose:approve");
    expect(task.calls("navigator-intake")).toHaveLength(3);
  });
});

describe("a wrong key", () => {
  const { ask, tiller } = team({
    apiKey: "right-key",
    env: () => ({ ANTHROPIC_API_KEY: "sk-wrong-secret" }),
  });

  test("a wrong key is named and not shown, and Retry carries on once it is put right", async (t) => {
    const task = await ask(t);
    expect(await task.read("choose:retry")).toContain("ANTHROPIC_API_KEY");
    expect(task.text()).not.toContain("sk-wrong-secret");
    Object.assign(tiller().env, { ANTHROPIC_API_KEY: "right-key" });
    await tiller().crash();
    await task.click("choose:retry");
    await task.card("choose:approve");
  });
});

describe("calls that hang", () => {
  const { ask } = team();

  test("everything is acknowledged while a model call and a thread read hang", async (t) => {
    const thinking = await ask(t, { "navigator-intake": () => ({ fault: "hang" }) });
    const { slack } = thinking;
    await thinking.called("navigator-intake");
    let hung = 0;
    slack.setFaults({
      call: ({ method }) => (method === "conversations.replies" ? (hung++, "hang") : undefined),
    });
    const reading = await ask(t, {}, [{ text: "We need desk rules." }]);
    await until(() => expect(hung).toBeGreaterThan(0));

    await slack.command({ text: "list", user: reading.user, channel: reading.channel });
    await reading.toldPrivately(/Running\n.*desk rules/);
    for (const task of [thinking, reading]) {
      await task.click("task:cancelled");
      await until(() => expect(task.messages().map(textOf).join()).toContain("cancelled this task"));
    }
    await slack.delivered();
    expect(slack.deliveries.filter(({ acknowledged }) => !acknowledged)).toEqual([]);
  });
});
