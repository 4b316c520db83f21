import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { actionsOf, press } from "../support/cards.js";
import { until } from "../support/tiller.js";
import { longWork, brief, json, plan, reading, step } from "./scripted-model.js";
import { team } from "./team.js";

describe.concurrent("people", () => {
  const { ask } = team();

  test("questions are discussed until each is answered", async (t) => {
    const questions = ["How many desks?", "Who may book?"].map((text) => ({
      text,
      suggestions: [],
      assumption: "As now.",
    }));
    const first = { number: 1, status: "answered", answer: "Forty", message: 1 };
    const heard = (status: string, answer: string, message: number, reply = "") =>
      json({ questions: [first, { number: 2, status, answer, message }], reply, otherRequests: [] });
    const task = await ask(t, {
      "navigator-intake": ({ nth }) =>
        nth === 1 ? json({ decision: { kind: "questions", questions } }) : undefined,
      "navigator-listen": ({ nth }) =>
        [
          heard("open", "", 0, "Booking means reserving a day."),
          heard("disputed", "Staff only, or anyone", 2),
          heard("answered", "Staff only", 3),
        ][nth - 1],
    });
    await task.card("choose:assume");
    task.say("Forty. What does booking mean?", task.slack.people.teammate);
    await task.shows(/✓ Forty.*Tiller would assume: As now.*reserving a day/s);
    task.say("Half of us say staff only, and half say anyone.", task.slack.people.teammate);
    expect(textOf(await task.posted("dispute"))).toMatch(/\b2\b.*Staff only, or anyone/s);
    task.say("Staff only.");
    await task.card("choose:approve");
    expect(task.calls("navigator-plan")[0]?.prompt).toMatch(/answered: Forty\n.*answered: Staff only/);
  });

  test("a mention is a question, a courtesy or a change", async (t) => {
    const change = reading("change", { constraint: "Add a notice.", alters: "plan" });
    const task = await ask(t, {
      "navigator-mention": ({ nth }) =>
        [reading("question", { reply: "The plan waits for you." }), reading("courtesy")][nth - 1] ?? change,
      "navigator-plan": ({ nth }) => (nth > 1 ? plan([step("rules"), step("notice")]) : undefined),
    });
    await task.card("choose:approve");
    task.say("@Tiller where are we?");
    await task.shows(/The plan waits for you\./);
    const thanks = task.say("@Tiller thanks");
    await until(() => expect(task.messages().find(({ ts }) => ts === thanks.ts)?.reactions).toHaveLength(1));
    task.say("@Tiller add a notice", task.slack.people.teammate);
    await task.posted("proposal");
    expect(task.calls("navigator-plan")).toHaveLength(1);
    task.say("@Tiller yes, add a notice");
    await task.shows(/outdated.*Added: Write the notice/s);
    await task.click("choose:approve");
    await task.accept();
    for (const { prompt } of task.calls("writer")) expect(prompt).toContain("Add a notice.");
  });

  test("a follow-up continues the task with its files, under a fresh approval", async (t) => {
    const task = await ask(t, {
      "navigator-mention": () => reading("change", { constraint: "Also write a notice." }),
      "navigator-plan": ({ nth }) => (nth > 1 ? plan([step("notice", { inputs: ["rules.md"] })]) : undefined),
    });
    await task.click("choose:approve");
    await task.accept();
    task.say("@Tiller also write a notice");
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls("writer")[1]?.prompt).toMatch(
      /follow-up request.*also write a notice.*Book a desk a day ahead/s,
    );
    expect(new Set(task.calls().map((call) => call.task)).size).toBe(1);
  });

  test("a task is paused, resumed and handed over", async (t) => {
    const task = await ask(t);
    const { teammate } = task.slack.people;
    await task.card("choose:approve");
    await task.click("task:paused");
    await task.shows(new RegExp(`Paused by @${task.user}`));
    await task.click("task:resumed");
    await task.fill("task:handOver", { to: teammate });
    expect(textOf(await task.posted("handedOver"))).toContain(`@${teammate}`);
    await press(task.slack, await task.card("choose:approve"), "choose:approve", { user: task.user });
    await task.toldPrivately(new RegExp(teammate));
    await task.click("choose:approve", teammate);
    expect(await task.read("choose:accept")).toContain(`@${teammate}, please accept`);
    await task.shows(new RegExp(`Waiting for acceptance of the result\nFor @${teammate}`));
  });

  test("a cancel delivers what exists, and marks what has not passed", async (t) => {
    const task = await ask(t, {
      "navigator-intake": () => brief(["define", "build"]),
      reviewer: ({ stage }) => (stage === "build" ? { fault: "hang" } : undefined),
    });
    await task.click("choose:approveAll");
    await task.called("reviewer", 2);
    await task.click("task:cancelled");
    const notice = await task.posted("cancelled");
    expect(textOf(notice)).toContain(`@${task.user}`);
    const upload = task.messages().findLast(({ ts }) => ts < notice.ts);
    expect(upload?.files?.map(({ name }) => name)).toEqual(["define-notes.md", "not-passed-rules.md"]);
    await task.ended();
  });

  test("a lost thread pauses the task, which can be cancelled from the direct message", async (t) => {
    const { promise: archived, resolve } = withResolvers();
    const task = await ask(t, { writer: () => archived });
    const { slack, user } = task;
    await task.click("choose:approve");
    await task.called("writer");
    slack.archive(task.channel);
    resolve();
    await until(() => expect(slack.messages(slack.dm(user)).map(textOf).join()).toMatch(/paused.*archived/s));
    await press(slack, slack.messages(slack.dm(user))[0]!, "task:cancelled", { user });
    const direct = () => slack.messages(slack.dm(user));
    await until(() => expect(direct().map(textOf).join()).toMatch(/^The task is cancelled.*tiller export/));
    expect(direct().flatMap(actionsOf)).toEqual([]);
    await until(async () => {
      await slack.openHome({ user });
      expect(textOf(slack.home(user) ?? {})).toMatch(/Recently finished.*Cancelled/s);
    });
  });
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<undefined>((settle) => (resolve = () => settle(undefined)));
  return { promise, resolve };
}

describe.concurrent("time", () => {
  const second = 1 / 3600;

  describe("a short wait", () => {
    const { ask } = team({ config: { limits: { remindAfterHours: second } } });

    test("a reminder names the decider and what is awaited", async (t) => {
      const task = await ask(t);
      await task.shows(
        new RegExp(`@${task.user}, this task is still waiting for approval of the build plan`),
      );
      expect(task.calls("writer")).toEqual([]);
    });
  });

  describe("a long wait", () => {
    const { ask } = team({ config: { limits: { pauseAfterHours: second } } });

    test("the task pauses, and a late decision carries on", async (t) => {
      const task = await ask(t);
      await task.posted("expired");
      await task.card("task:resumed");
      expect(task.calls("writer")).toEqual([]);
      await task.click("choose:approve");
      await task.card("choose:accept");
    });
  });

  describe.for(["stage", "task"])("working", (scope) => {
    const { ask } = team({ config: { limits: { [`${scope}Minutes`]: 0.05 } } });

    test(`a ${scope}'s time limit exports what exists, and Continue renews it`, async (t) => {
      const task = await ask(t, {
        writer: longWork,
        screener: ({ nth }) => ({ ...json({ faults: [] }), delayMs: nth === 1 ? 3000 : 0 }),
      });
      const goOn = async (label: string) => {
        // A busy machine can reach so short a limit more than once.
        await until(async () => {
          const limit = task.messages().find((message) => actionsOf(message).includes("choose:continue"));
          if (limit) await press(task.slack, limit, "choose:continue", { user: task.user });
          expect(task.messages().flatMap(actionsOf)).toContain(label);
        });
      };
      await goOn("choose:approve");
      await task.click("choose:approve");
      expect(await task.read("choose:continue")).toContain(`This ${scope} has worked for`);
      await goOn("choose:accept");
      expect(await task.file(/^not-passed-rules\.md$/)).toContain("Book a desk");
    });
  });
});
